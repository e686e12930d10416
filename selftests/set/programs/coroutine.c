// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* A coroutine that goes on in another thread still reads its set's total. */
#include <pthread.h>
#include <ucontext.h>

#include <kselftest_harness.h>

#include "workload.h"

static ucontext_t coroutine, first, second;
static struct upmc_set *set;
static uint64_t before, after;
static int errors;

static __attribute__((noinline)) void yield(void)
{
	swapcontext(&coroutine, &first);
}

static void body(void)
{
	struct upmc_set *own = set;

	errors = upmc_read(own, &before, 1);
	yield();
	errors |= upmc_read(own, &after, 1);
}

static void *resume(void *unused)
{
	struct upmc_set *other;

	upmc_open(&other, "instructions", NULL);
	spin(40000);
	swapcontext(&second, &coroutine);
	upmc_close(other);
	return NULL;
}

TEST(a_coroutine_reads_the_total_on_any_thread)
{
	static char stack[1 << 16];
	pthread_t thread;

	ASSERT_OK(upmc_open(&set, "instructions", NULL));
	spin(1000);
	ASSERT_OK(upmc_stop(set));
	getcontext(&coroutine);
	coroutine.uc_stack = (stack_t){ .ss_sp = stack, .ss_size = sizeof(stack) };
	coroutine.uc_link = &second;
	makecontext(&coroutine, body, 0);
	swapcontext(&first, &coroutine);
	ASSERT_EQ(0, pthread_create(&thread, NULL, resume, NULL));
	pthread_join(thread, NULL);
	EXPECT_EQ(0, errors);
	EXPECT_LE(1000 * SPIN_LENGTH, before);
	EXPECT_EQ(before, after);
}

TEST_HARNESS_MAIN
