// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* What only the programmable counters have: raw events, fewer than 64 bits, and the firmware. */
#include <kselftest_harness.h>

#include "kmod/riscv/riscv.h"

/* The guests' raw events. */
#define RAW_CYCLES "r1:uk"
#define RAW_INSTRUCTIONS "r2:uk"

FIXTURE(raw)
{
	struct upmc_set *set;
};

static FIXTURE_SETUP(raw)
{
	settle();
}

static FIXTURE_TEARDOWN(raw)
{
}

TEST_F(raw, counts_on_both_back_ends)
{
	ASSERT_OK(upmc_open(&self->set, RAW_INSTRUCTIONS, &on_module));
	EXPECT_COUNT(count_loop(set_total, self->set), LOOP);
	ASSERT_OK(upmc_open(&self->set, RAW_INSTRUCTIONS, &on_perf));
	EXPECT_COUNT(count_loop(set_total, self->set), LOOP);
}

TEST_F(raw, an_event_that_the_firmware_lacks_is_refused)
{
	EXPECT_ERROR(upmc_open(&self->set, "r77:uk", NULL), EOPNOTSUPP, "cannot count \"r77");
	EXPECT_ERROR(upmc_open(&self->set, "r77:uk", &on_perf), EBUSY, "does not know the event");
	EXPECT_ERROR(upmc_open(&self->set, "r1000000000002:uk", NULL), EINVAL, "select no event");
	EXPECT_ERROR(upmc_open(&self->set, "r8000000000000005:uk", NULL), EOPNOTSUPP, "firmware");
}

/* Such a counter runs for a moment whenever its set comes to a CPU. */
TEST_F(raw, a_stopped_set_stands_still)
{
	uint64_t total;

	ASSERT_OK(upmc_open(&self->set, RAW_INSTRUCTIONS, &on_module));
	spin(ROUNDS);
	ASSERT_OK(upmc_stop(self->set));
	total = set_total(self->set);
	EXPECT_LE(LOOP, total);
	usleep(1000);
	EXPECT_EQ(total, set_total(self->set));
	ASSERT_OK(upmc_start(self->set));
	EXPECT_BETWEEN(total, set_total(self->set), total + LOOP / 2);
}

static int read_after_closing(void *unused)
{
	struct upmc_set *closed, *kept;
	uintptr_t reader;
	uint64_t count;

	if (upmc_open(&closed, RAW_CYCLES, &on_module) || upmc_open(&kept, RAW_CYCLES, &on_module))
		return 1;
	reader = closed->reader[0];
	upmc_close(closed);
	return upmc_arch_read(reader, &count) ? 2 : 3;
}

TEST_F(raw, closing_one_set_ends_the_access_to_its_counter)
{
	EXPECT_EQ(-SIGILL, reap(spawn(read_after_closing, NULL)));
}

/* The guest's cycles go on while it is idle, at one a nanosecond. */
TEST_F_TIMEOUT(raw, counts_past_40_bits, 1400)
{
	const uint64_t seconds = 1200;

	if (!boot_is("u74"))
		SKIP(return, "the counters have 64 bits");
	ASSERT_OK(open_cpu_set(&self->set, RAW_CYCLES, 0, 0));
	sleep(seconds);
	EXPECT_BETWEEN(seconds * 999000000, set_total(self->set), seconds * 1001000000);
}

static int stop_counters(uint32_t counters)
{
	int err = insert_module("stop_counters.ko");

	if (!err)
		err = write_setting("/sys/module/stop_counters/parameters/counters", counters);
	remove_module("stop_counters");
	return err;
}

/* The loss shows when the thread has been away, and not at once. */
TEST_F(raw, a_counter_that_another_module_stops_loses_its_set)
{
	static const char *const events[] = { RAW_INSTRUCTIONS, "instructions:uk" };
	uint64_t total;

	for (int i = 0; i < 2; i++) {
		ASSERT_OK(upmc_open(&self->set, events[i], &on_module));
		ASSERT_EQ(0, stop_counters(1U << self->set->page->index[0]));
		usleep(1000);
		usleep(1000);
		EXPECT_ERROR(upmc_read(self->set, &total, 1), ESTALE, "another tool");
		upmc_close(self->set);

		ASSERT_OK(upmc_open(&self->set, events[i], &on_module));
		EXPECT_COUNT(count_loop(set_total, self->set), LOOP);
		upmc_close(self->set);
	}
}

TEST_HARNESS_MAIN
