// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The module takes counters from a real-time task's perf events, while that task keeps its CPU. */
#include <sched.h>
#include <sys/mman.h>
#include <time.h>

#include <kselftest_harness.h>

#include <upmc/module.h>

#include "machine.h"
#include "neighbour.h"
#include "workload.h"

#define RT_RUNTIME "/proc/sys/kernel/sched_rt_runtime_us"
#define PATIENCE_S 15
#define NR_PINNED 2
#define NR_FLEXIBLE 12

static const struct upmc_opts on_module = { sizeof(on_module), .backend = UPMC_BACKEND_MODULE };

struct shared {
	_Atomic bool spinning, released;
};

enum verdict {
	UNDISTURBED,
	CANNOT_START,
	WAITED_FOR,
	PINNED_EVENT_LOST,
};

/* Every Arm PMU has the software increment, on every event counter. */
static int open_increments(bool pinned)
{
	struct perf_event_attr attr = { .size = sizeof(attr),
					.type = PERF_TYPE_RAW,
					.pinned = pinned };

	return open_perf_event(&attr, 0, -1, -1);
}

/* Fills the PMU of CPU 1 with events of its own, and gives way to no task until it is released. */
static int occupy(void *arg)
{
	const struct sched_param param = { .sched_priority = 50 };
	struct shared *shared = arg;
	int pinned[NR_PINNED];
	uint64_t count;
	time_t end;

	if (pin_thread(0, 1) || neighbour_open(NEIGHBOUR_CYCLES, 0, -1) < 0)
		return CANNOT_START;
	for (int i = 0; i < NR_PINNED; i++)
		pinned[i] = open_increments(true);
	for (int i = 0; i < NR_FLEXIBLE; i++)
		if (open_increments(false) < 0)
			return CANNOT_START;
	if (sched_setscheduler(0, SCHED_FIFO, &param))
		return CANNOT_START;

	shared->spinning = true;
	for (end = time(NULL) + PATIENCE_S; !shared->released;)
		if (time(NULL) > end)
			return WAITED_FOR;
	/* A pinned event that has once been without a counter reads as empty. */
	for (int i = 0; i < NR_PINNED; i++)
		if (read(pinned[i], &count, sizeof(count)) != sizeof(count))
			return PINNED_EVENT_LOST;
	return UNDISTURBED;
}

FIXTURE(real_time)
{
	struct shared *shared;
	long runtime;
	pid_t task;
};

static FIXTURE_SETUP(real_time)
{
	self->shared = mmap(NULL, sizeof(*self->shared), PROT_READ | PROT_WRITE,
			    MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	ASSERT_NE(MAP_FAILED, self->shared);
	ASSERT_EQ(0, pin_thread(0, 0));
	ASSERT_EQ(0, read_setting(RT_RUNTIME, &self->runtime));
	ASSERT_EQ(0, write_setting(RT_RUNTIME, -1));
	self->task = spawn(occupy, self->shared);
	while (!self->shared->spinning && !waitpid(self->task, NULL, WNOHANG))
		usleep(1000);
	ASSERT_TRUE((bool)self->shared->spinning);
}

static FIXTURE_TEARDOWN(real_time)
{
	self->shared->released = true;
	write_setting(RT_RUNTIME, self->runtime);
}

TEST_F(real_time, a_set_opens_meanwhile)
{
	struct upmc_set *set;
	uint64_t counts[2];

	ASSERT_OK(upmc_open(&set, ORACLE_EVENT "," ORACLE_EVENT, &on_module));
	self->shared->released = true;
	EXPECT_EQ(UNDISTURBED, reap(self->task));

	ASSERT_EQ(0, pin_thread(0, 1));
	ASSERT_OK(measure_oracle(set, 100, counts, 2));
	EXPECT_COUNT(counts[0], 100 * ORACLE_STEP);
	EXPECT_COUNT(counts[1], 100 * ORACLE_STEP);
}

TEST_F(real_time, open_cycles_are_switched_meanwhile)
{
	ASSERT_OK(upmc_open_cycles_mode(UPMC_OPEN_CYCLES_ON | UPMC_OPEN_CYCLES_WRITABLE));
	ASSERT_OK(upmc_open_cycles(false));
	self->shared->released = true;
	EXPECT_EQ(UNDISTURBED, reap(self->task));
}

TEST_HARNESS_MAIN
