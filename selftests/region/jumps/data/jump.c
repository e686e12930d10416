// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* jump HOW: leaves a scope in that way, and then does other work. */
#include <setjmp.h>
#include <string.h>
#include <sys/wait.h>
#include <ucontext.h>

#include <upmc.h>

#include "pages.h"

#define APART __attribute__((noinline))

static jmp_buf handler;

static APART void parse(bool fails)
{
	UPMC_REGION("parse");

	if (fails)
		longjmp(handler, 1);
}

/* Its frame is larger than that of parse(). */
static APART void after(void)
{
	volatile char buffer[512];
	UPMC_REGION("after");

	buffer[0] = 1;
	fault_hundreds(buffer[0]);
}

static void often(void)
{
	for (volatile int i = 0; i < 1000; i++)
		if (!setjmp(handler))
			parse(i % 3 == 0);
	after();
}

static APART void fill_stack_and_go_on(void)
{
	volatile char buffer[4096];

	for (size_t i = 0; i < sizeof(buffer); i++)
		buffer[i] = 0;
	after();
	buffer[0]++;
}

static void then_deeper(void)
{
	if (!setjmp(handler))
		parse(true);
	fill_stack_and_go_on();
}

static void within_a_function(void)
{
	if (!setjmp(handler)) {
		UPMC_REGION("parse");

		longjmp(handler, 1);
	}
	UPMC_REGION("after");
	fault_hundreds(1);
}

static void into_plain_calls(void)
{
	upmc_region_begin("request");
	if (!setjmp(handler))
		parse(true);
	upmc_region_end("request");
	if (!setjmp(handler))
		parse(true);
	upmc_region_begin("after");
	fault_hundreds(1);
	upmc_region_end("after");
}

static APART void descend(int depth)
{
	UPMC_REGION("down");
	UPMC_REGION("same");

	if (depth)
		descend(depth - 1);
	upmc_region_begin("plain");
	upmc_region_end("plain");
}

static void not_at_all(void)
{
	descend(1);
}

static void by_fork(void)
{
	upmc_region_begin("plain");
	{
		UPMC_REGION("scope");

		if (fork())
			wait(NULL);
	}
	upmc_region_end("plain");
	after();
}

static ucontext_t scheduler, fibre;

static void run_fibre(void)
{
	UPMC_REGION("fibre");

	fault_hundreds(1);
	swapcontext(&fibre, &scheduler);
}

static void by_switching_stacks(void)
{
	static char stack[1 << 16];
	UPMC_REGION("all");

	getcontext(&fibre);
	fibre.uc_stack = (stack_t){ .ss_sp = stack, .ss_size = sizeof(stack) };
	fibre.uc_link = &scheduler;
	makecontext(&fibre, run_fibre, 0);
	swapcontext(&scheduler, &fibre);
	after();
	swapcontext(&scheduler, &fibre);
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*run)(void);
	} ways[] = {
		{ "often", often },
		{ "then_deeper", then_deeper },
		{ "within_a_function", within_a_function },
		{ "into_plain_calls", into_plain_calls },
		{ "not_at_all", not_at_all },
		{ "by_fork", by_fork },
		{ "by_switching_stacks", by_switching_stacks },
	};

	for (size_t i = 0; i < sizeof(ways) / sizeof(*ways); i++)
		if (!strcmp(argv[argc - 1], ways[i].name))
			ways[i].run();
	return 0;
}
