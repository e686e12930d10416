// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The perf back end on two CPUs, of one core type or of two. */
#include <kselftest_harness.h>

#include <upmc/events.h>

#include "machine.h"
#include "workload.h"

static const struct upmc_opts perf = { .backend = UPMC_BACKEND_PERF };

static bool is_hybrid(void)
{
	struct upmc_pmu_info pmu = { .size = sizeof(pmu) };

	return !upmc_core_pmu(1, &pmu);
}

/* A CPU of another type than CPU 0, if there is one. */
static int other_cpu(void)
{
	struct upmc_pmu_info pmu = { .size = sizeof(pmu) };

	for (unsigned int i = 0; !upmc_core_pmu(i, &pmu); i++) {
		int first = (int)strtol(pmu.cpus, NULL, 10);

		if (first)
			return first;
	}
	return 1;
}

TEST(a_set_counts_on_the_core_where_it_was_opened)
{
	const int cpus[] = { 0, other_cpu() };

	for (size_t n = 0; n < ARRAY_SIZE(cpus); n++) {
		struct upmc_set *set;
		uint64_t counts[3];

		ASSERT_EQ(0, pin_thread(0, cpus[n]));
		ASSERT_OK(upmc_open(&set, "instructions,rc0,cpu/event=0xc0/", &perf));
		ASSERT_OK(measure_spin(set, 100, counts, 3));
		for (int i = 0; i < 3; i++)
			EXPECT_COUNT(counts[i], 100 * SPIN_LENGTH);
		upmc_close(set);
	}
}

TEST(a_visit_to_the_other_core_is_counted_or_reported)
{
	struct upmc_set *set;
	uint64_t count;

	ASSERT_EQ(0, pin_thread(0, 0));
	ASSERT_OK(upmc_open(&set, "instructions", &perf));
	ASSERT_EQ(0, pin_thread(0, other_cpu()));
	spin(10000);
	ASSERT_EQ(0, pin_thread(0, 0));
	if (!is_hybrid()) {
		ASSERT_OK(upmc_read(set, &count, 1));
		EXPECT_LE(10000 * SPIN_LENGTH, count);
		return;
	}
	EXPECT_ERROR(upmc_read(set, &count, 1), ESTALE, "core type");

	ASSERT_EQ(0, pin_thread(0, other_cpu()));
	EXPECT_ERROR(upmc_reset(set), ESTALE, "core type");
	ASSERT_EQ(0, pin_thread(0, 0));
	ASSERT_OK(upmc_reset(set));
	ASSERT_OK(measure_spin(set, 100, &count, 1));
	EXPECT_COUNT(count, 100 * SPIN_LENGTH);
}

TEST(a_named_pmu_must_be_that_of_the_core)
{
	struct upmc_set *set;

	ASSERT_EQ(0, pin_thread(0, 0));
	if (!is_hybrid()) {
		EXPECT_ERROR(upmc_open(&set, "cpu_atom/event=0xc0/", NULL), ENOENT, "\"cpu_atom\"");
		return;
	}
	/* A board may have a libpfm4 that knows its CPU. */
	if (!on_board())
		EXPECT_EQ(NULL, upmc_catalog_table());
	EXPECT_ERROR(upmc_open(&set, "cpu_atom/event=0xc0/", NULL), EXDEV, "core type");
	ASSERT_OK(upmc_open(&set, "cpu_core/event=0xc0/", NULL));
	EXPECT_STREQ("cpu_core, raw event 0xc0", upmc_event_resolved(set, 0));
	EXPECT_STREQ("perf", upmc_backend(set));
}

TEST(a_cpu_that_went_offline_is_reported)
{
	struct upmc_opts opts = { .flags = UPMC_CPU, .cpu = 1, .backend = UPMC_BACKEND_PERF };
	struct upmc_set *sets[2], *set;
	uint64_t count;

	NEED_HOTPLUG();
	ASSERT_EQ(0, pin_thread(0, 1));
	ASSERT_OK(upmc_open(&sets[0], "instructions", &opts));
	ASSERT_OK(upmc_open(&sets[1], "cpu-clock", &opts));
	spin(1000);
	ASSERT_OK(upmc_read(sets[0], &count, 1));
	EXPECT_LE(1000 * SPIN_LENGTH, count);

	ASSERT_EQ(0, pin_thread(0, 0));
	ASSERT_EQ(0, set_cpu_online(1, false));
	EXPECT_ERROR(upmc_open(&set, "instructions", &opts), ENXIO, "CPU 1");
	ASSERT_EQ(0, set_cpu_online(1, true));
	for (int i = 0; i < 2; i++) {
		EXPECT_ERROR(upmc_read(sets[i], &count, 1), ESTALE, "offline");
		EXPECT_ERROR(upmc_reset(sets[i]), ESTALE, "open a new set");
	}
	opts.cpu = 4000;
	EXPECT_ERROR(upmc_open(&set, "cycles", &opts), ENXIO, "CPU 4000");
}

TEST(a_module_set_and_a_perf_set_count_on_one_thread)
{
	struct upmc_set *sets[2];
	uint64_t count;

	ASSERT_EQ(0, pin_thread(0, 0));
	ASSERT_OK(upmc_open(&sets[0], "instructions", NULL));
	ASSERT_STREQ("module", upmc_backend(sets[0]));
	ASSERT_OK(upmc_open(&sets[1], "instructions", &perf));
	for (int i = 0; i < 2; i++) {
		ASSERT_OK(measure_spin(sets[i], 1000, &count, 1));
		EXPECT_COUNT(count, 1000 * SPIN_LENGTH);
	}
}

TEST_HARNESS_MAIN
