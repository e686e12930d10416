// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The disturbers. Each is a process that repeats one of these, and each of these cleans up. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <upmc/collect.h>
#include <upmc/module.h>

#include "machine.h"
#include "watch.h"
#include "mix.h"
#include "neighbour.h"
#include "outsiders.h"
#include "workload.h"

#define MAX_NEIGHBOURS 8

static bool several_cpus(void)
{
	return nr_cpus() > 1;
}

static bool can_unplug(void)
{
	return several_cpus() && has_hotplug();
}

/* With several Arm CPUs, QEMU has no instruction event, and sampling corrupts every counter. */
static bool counts_instructions(void)
{
	return getenv("UPMC_TEST_EXACT") || on_board();
}

static unsigned int any_event(void)
{
	return one_in(3) || !counts_instructions() ? NEIGHBOUR_CYCLES : 0;
}

/* The CPU may be offline and the worker gone, so failures mean nothing. */
static void move_worker(void)
{
	pid_t worker = ANY_OF(board->workers);
	cpu_set_t all;

	memset(&all, 0xff, sizeof(all));
	if (one_in(3))
		sched_setaffinity(worker, sizeof(all), &all);
	else
		pin_thread(worker, (int)draw(nr_cpus()));
}

static void hotplug(void)
{
	int cpu = 1 + (int)draw(nr_cpus() - 1);

	REQUIRE(!set_cpu_online(cpu, false), "CPU %d does not go offline", cpu);
	nap(20000);
	REQUIRE(!set_cpu_online(cpu, true), "CPU %d does not come back", cpu);
}

/* Opens perf events on workers or on a CPU, for a while. More than fit are multiplexed. */
static void visit(unsigned int kind, unsigned int most, uint32_t stay_us)
{
	int fds[MAX_NEIGHBOURS], cpu = one_in(2) ? (int)draw(nr_cpus()) : -1;
	pid_t pid = cpu < 0 ? ANY_OF(board->workers) : -1;
	unsigned int i, nr = 1 + draw(most);

	for (i = 0; i < nr; i++) {
		fds[i] = neighbour_open(kind | any_event(), pid, cpu);
		REQUIRE(fds[i] >= 0 || fds[i] == -ESRCH || fds[i] == -ENODEV, "perf: %s",
			strerror(-fds[i]));
	}
	nap(stay_us);
	while (nr--)
		close(fds[nr]);
}

static void perf_multiplexed(void)
{
	visit(0, MAX_NEIGHBOURS, 30000);
}

static void perf_pinned(void)
{
	visit(NEIGHBOUR_PINNED, 4, 5000);
}

static void perf_sampling(void)
{
	visit(NEIGHBOUR_SAMPLING, 2, 20000);
}

static int map_perf_event(void *unused)
{
	int fd = neighbour_open(NEIGHBOUR_USER_READ | any_event(), 0, -1);

	spin(1000);
	sched_yield();
	return fd < 0;
}

static void perf_user_read(void)
{
	bool has_sysctl = !write_setting(SYSCTL_USER_ACCESS, 1);

	REQUIRE(!reap(spawn(map_perf_event, NULL)), "perf refused a user-mode reader");
	if (has_sysctl)
		write_setting(SYSCTL_USER_ACCESS, 0);
}

/* Returns what perf counts in a loop, or 0 if it admits that it missed some of it. */
static __attribute__((noinline)) uint64_t perf_count(int fd, unsigned long rounds)
{
	struct neighbour_count before, after;

	neighbour_read(fd, &before);
	spin(rounds);
	neighbour_read(fd, &after);
	if (after.enabled_ns - before.enabled_ns != after.running_ns - before.running_ns)
		return 0;
	return after.value - before.value;
}

static void perf_checked(void)
{
	unsigned long misdeeds = board->misdeeds;
	int fd = neighbour_open(0, 0, -1);
	unsigned long rounds = 1 + draw(4000);
	uint64_t constant, count;

	REQUIRE(fd >= 0, "perf: %s", strerror(-fd));
	constant = perf_count(fd, 1);
	count = perf_count(fd, 1 + rounds);
	close(fd);
	/* Perf does not notice a stranger. */
	if (!constant || !count || was_disturbed(misdeeds))
		return;
	REQUIRE(count_matches(count - constant, rounds * SPIN_LENGTH),
		"perf counted %" PRId64 ", not %llu", count - constant, rounds * SPIN_LENGTH);
	board->perf_checked++;
}

static void use_cpu_set(struct upmc_set *set)
{
	uint64_t before, after;
	int status;

	if (!sound(upmc_read(set, &before, 1)))
		return;
	nap(3000);
	if (sound(upmc_read(set, &after, 1)))
		REQUIRE(after >= before, "a CPU set went back from %" PRIu64 " to %" PRIu64, before,
			after);
	/* It is closed before or after the timer fires. */
	status = upmc_collect(set, 200 + draw(2000), NULL, NULL);
	if (status != -EAGAIN && sound(status))
		nap(2000);
}

static void cpu_set(void)
{
	struct upmc_opts opts = { sizeof(opts), UPMC_CPU | (one_in(2) ? UPMC_KERNEL : 0),
				  draw(nr_cpus()), UPMC_BACKEND_MODULE };
	struct upmc_set *set;
	int status;

	status = upmc_open(&set, one_in(2) ? "cycles" : ORACLE_EVENT, &opts);
	if (status != -ENXIO && opened(status))
		use_cpu_set(set);
	upmc_close(set);
}

/* A stranger can set the counter back, but it must be running again at once. */
static int read_bare(void *unused)
{
	for (int i = 0; i < 5; i++) {
		unsigned long misdeeds = board->misdeeds, last = bare_read(), now;

		nap(4000);
		spin(10);
		now = bare_read();
		if (was_disturbed(misdeeds))
			continue;
		REQUIRE((long)(now - last) > 0 && now - last < 1ULL << 40,
			"the cycle counter went from %lu to %lu", last, now);
		board->bare_checked++;
	}
	return 0;
}

static bool cycles_are_open(void)
{
	struct upmc_abi_info info = { .size = sizeof(info) };

	REQUIRE_OK(upmc_module_info(&info));
	return info.flags & UPMC_INFO_OPEN_CYCLES;
}

static void open_cycles(void)
{
	/* Unloading would end the mode under the reader. */
	int status, module = open(UPMC_DEVICE, O_RDONLY | O_CLOEXEC);
	bool watchdog;

	if (module < 0)
		return;
	/* Each CPU has its own counter, and this one stays online. */
	pin_thread(0, 0);
	watchdog = suspend_watchdog();
	if (opened(upmc_open_cycles(true))) {
		status = reap(spawn(read_bare, NULL));
		/* On Intel the mode ends if a pinned event is first on a CPU that comes online. */
		REQUIRE(!status || (status == -SIGSEGV && ON_X86 && !cycles_are_open()),
			"a bare reader ended with %d", status);
		REQUIRE_OK(upmc_open_cycles(false));
	}
	restore_watchdog(watchdog);
	close(module);
}

static void stranger(void)
{
	if (board->checked < board->peace)
		return;
	board->misdeeds++;
	commit_misdeed();
	board->misdeeds++;
}

/* It mostly meets a user, and now and then slips in between two. */
static void rmmod(void)
{
	int status = try_unload_module();

	REQUIRE(!status || status == -EWOULDBLOCK, "rmmod: %s", strerror(-status));
	if (!status)
		load_module();
}

const struct action disturbances[] = {
	{ "affinity", move_worker, several_cpus, 10 },
	{ "hotplug", hotplug, can_unplug, 1000 },
	{ "multiplexed perf", perf_multiplexed, NULL, 200 },
	{ "pinned perf", perf_pinned, NULL, 200 },
	{ "sampling perf", perf_sampling, counts_instructions, 200 },
	{ "user-read perf", perf_user_read, NULL, 300 },
	{ "perf with an oracle", perf_checked, counts_instructions, 100 },
	{ "CPU set", cpu_set, NULL, 300 },
	{ "open cycles", open_cycles, has_open_cycles, 200 },
	{ "stranger", stranger, has_stranger, 40 },
	{ "rmmod", rmmod, NULL, 20 },
	{},
};
