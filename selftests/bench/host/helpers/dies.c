// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Two benchmarks finish. The third does what $HOW says. */
#include <locale.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <upmc/bench.h>

static void act(const char *how)
{
	if (!strcmp(how, "exit"))
		exit(0);
	if (!strcmp(how, "kill"))
		raise(SIGKILL);
	if (!strcmp(how, "fork") && !fork())
		exit(0);
	wait(NULL);
}

static void benchmarks(struct upmc_bench *bench)
{
	const char *how = getenv("HOW") ?: "";

	UPMC_BENCH(bench, "first")
		upmc_keep(rand());
	UPMC_BENCH(bench, "second, whose name takes more room", .unit = "call", .work = 1)
		upmc_keep(rand());
	UPMC_BENCH(bench, "third")
		act(how);
	if (strcmp(how, "error") != 0)
		return;
	UPMC_BENCH(bench, "first")
		upmc_keep(rand());
}

int main(int argc, char **argv)
{
	const struct upmc_bench_opts opts = { .events = "", .samples = 5, .warm_up_us = 1 };

	setlocale(LC_ALL, "");
	return upmc_bench_main(argc, argv, &opts, benchmarks);
}
