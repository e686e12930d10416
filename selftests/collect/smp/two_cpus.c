// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Collections and CPU sets where there is a second CPU, which can also go offline. */
#include <errno.h>
#include <time.h>

#include <kselftest_harness.h>

#include "machine.h"
#include "watch.h"
#include "workload.h"

#define ROUNDS 1000ULL

FIXTURE(smp)
{
	struct upmc_set *set;
	struct upmc_monitor *monitor;
	struct kept kept;
};

static FIXTURE_SETUP(smp)
{
	ASSERT_EQ(0, pin_thread(0, 0));
}

static FIXTURE_TEARDOWN(smp)
{
	upmc_close(self->set);
	upmc_monitor_close(self->monitor);
	set_cpu_online(1, true);
}

/*
 * The timer stays on CPU 0 while the thread runs on CPU 1. A switch would end the collection too,
 * so only an attempt without one shows that the timer reached across.
 */
TEST_F(smp, timer_stops_a_thread_on_another_cpu)
{
	bool shown = false;
	uint64_t counted;

	ASSERT_OK(upmc_open(&self->set, ORACLE_EVENT, NULL));
	ASSERT_EQ(0, run_first());
	for (int attempt = 0; attempt < 5 && !shown; attempt++) {
		time_t deadline = time(NULL) + 3;
		unsigned int rounds = 0;
		uint32_t switches;

		ASSERT_EQ(0, pin_thread(0, 0));
		ASSERT_OK(upmc_collect(self->set, 50000 << attempt, keep_result, &self->kept));
		ASSERT_EQ(0, pin_thread(0, 1));
		switches = upmc_switches(self->set);
		for (; !is_readable(upmc_collect_fd(self->set), 0) && time(NULL) < deadline;
		     rounds++)
			ASSERT_OK(measure_oracle(self->set, ROUNDS, &counted, 1));
		shown = rounds > 1 && switches == upmc_switches(self->set);
		ASSERT_EQ(1, upmc_collect_poll(self->set));
	}
	ASSERT_TRUE(shown);
	EXPECT_EQ(0, self->kept.result.error);
	EXPECT_GE(self->kept.values[0], ROUNDS * ORACLE_STEP);
	ASSERT_OK(measure_oracle(self->set, ROUNDS, &counted, 1));
	EXPECT_EQ(0, counted);
}

/* The timer, a migration and the cancel race; each collection must end in exactly one way. */
TEST_F(smp, short_collections_race_with_migration)
{
	unsigned int cancelled = 0;

	ASSERT_OK(upmc_open(&self->set, ORACLE_EVENT, NULL));
	for (unsigned int i = 0; i < 60; i++) {
		ASSERT_OK(upmc_collect(self->set, 100 + 7 * i, keep_result, &self->kept));
		ASSERT_EQ(0, pin_thread(0, !(i % 2)));
		if (i % 3) {
			ASSERT_OK(await_collection(self->set));
			ASSERT_GE(self->kept.result.elapsed_ns, (100 + 7 * i) * 1000);
		} else {
			ASSERT_OK(upmc_collect_cancel(self->set, NULL));
			cancelled++;
		}
		ASSERT_FALSE(is_readable(upmc_collect_fd(self->set), 0));
	}
	EXPECT_EQ(60, self->kept.calls + cancelled);
}

TEST_F(smp, cpu_set_counts_its_own_cpu_alone)
{
	uint64_t counted, total;

	/* The harness may still be running on CPU 1. */
	settle();
	ASSERT_OK(open_cpu_oracle(&self->set, 1));
	ASSERT_OK(measure_oracle(self->set, ROUNDS, &counted, 1));
	EXPECT_EQ(0, counted);

	ASSERT_EQ(0, pin_thread(0, 1));
	ASSERT_OK(measure_oracle(self->set, ROUNDS, &counted, 1));
	EXPECT_COUNT(counted, ROUNDS * ORACLE_STEP);

	ASSERT_EQ(0, pin_thread(0, 0));
	ASSERT_OK(upmc_read(self->set, &total, 1));
	EXPECT_GE(total, counted);
}

/* A loss is sent by a worker, and so may come before or after the CPU's departure. */
static void expect_hotplug_notices(struct __test_metadata *_metadata, struct upmc_monitor *monitor)
{
	bool offline = false, online = false, lost = false;

	while (!online || (ON_X86 && !lost)) {
		const struct upmc_notice *notice = await_notice(monitor);

		ASSERT_NE(NULL, notice);
		if (notice->what == UPMC_CMD_LOST) {
			EXPECT_TRUE(ON_X86);
			EXPECT_EQ(1, notice->set->cpu);
			EXPECT_EQ(-1, notice->set->tid);
			EXPECT_EQ(UPMC_LOSS_OFFLINE, notice->set->loss);
			lost = true;
			continue;
		}
		EXPECT_EQ(offline ? UPMC_CMD_CPU_ONLINE : UPMC_CMD_CPU_OFFLINE, notice->what);
		EXPECT_EQ(1, notice->cpu);
		EXPECT_EQ(NULL, notice->set);
		online = offline;
		offline = true;
	}
}

TEST_F(smp, cpu_set_continues_or_reports_the_loss_at_hotplug)
{
	uint64_t counted, before, after;
	struct upmc_set *other;

	NEED_HOTPLUG();
	ASSERT_OK(open_cpu_oracle(&self->set, 1));
	ASSERT_OK(upmc_monitor_open(&self->monitor));
	ASSERT_EQ(0, pin_thread(0, 1));
	ASSERT_OK(measure_oracle(self->set, ROUNDS, &counted, 1));
	ASSERT_EQ(0, pin_thread(0, 0));
	ASSERT_OK(upmc_read(self->set, &before, 1));

	ASSERT_EQ(0, set_cpu_online(1, false));
	EXPECT_ERROR(open_cpu_set(&other, "cycles", 1, 0), ENXIO, "offline");
	if (!ON_X86) {
		ASSERT_OK(upmc_read(self->set, &after, 1));
		EXPECT_EQ(before, after);
	} else {
		EXPECT_ERROR(upmc_read(self->set, &after, 1), ESTALE, "offline");
		EXPECT_EQ(-ESTALE, upmc_reset(self->set));
	}

	ASSERT_EQ(0, set_cpu_online(1, true));
	if (!ON_X86) {
		ASSERT_OK(upmc_read(self->set, &after, 1));
		EXPECT_EQ(before, after);
	} else {
		EXPECT_ERROR(upmc_read(self->set, &after, 1), ESTALE, "offline");
		ASSERT_OK(upmc_reset(self->set));
	}
	ASSERT_EQ(0, pin_thread(0, 1));
	ASSERT_OK(measure_oracle(self->set, ROUNDS, &counted, 1));
	EXPECT_COUNT(counted, ROUNDS * ORACLE_STEP);
	expect_hotplug_notices(_metadata, self->monitor);
}

TEST_F(smp, collection_ends_while_its_cpu_is_offline)
{
	bool shown = false;

	NEED_HOTPLUG();
	ASSERT_OK(open_cpu_set(&self->set, "cycles", 1, UPMC_KERNEL));
	/* Going offline takes a time that nobody promises. */
	for (uint64_t usec = 200000; !shown; usec *= 2) {
		ASSERT_EQ(0, set_cpu_online(1, true));
		ASSERT_OK(upmc_collect(self->set, usec, keep_result, &self->kept));
		ASSERT_EQ(0, set_cpu_online(1, false));
		shown = !is_readable(upmc_collect_fd(self->set), 0);
		ASSERT_OK(await_collection(self->set));
	}
	EXPECT_GE(self->kept.result.elapsed_ns, self->kept.result.requested_us * 1000);
	EXPECT_EQ(ON_X86 ? -ESTALE : 0, self->kept.result.error);
	EXPECT_EQ(!ON_X86, self->kept.values[0] > 0);
}

TEST_HARNESS_MAIN
