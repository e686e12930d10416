// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Sets leave out a counter that perf has left ready for an auto counter reload. */
#include "kmod/x86/pmu.h"
#include "rig/model-panther/stale.h"

#define TOP (NR_GENERAL - 1)
#define ROUNDS 20000
#define SAMPLE_PERIOD 2000

FIXTURE(reload)
{
	struct upmc_set *set, *earlier;
};

/* The sets are opened from CPU 0, and count on @cpu, which has the stale mask. */
FIXTURE_VARIANT(reload)
{
	unsigned int flags;
	int cpu;
};

FIXTURE_VARIANT_ADD(reload, thread_here){ .cpu = 0 };
FIXTURE_VARIANT_ADD(reload, thread_elsewhere){ .cpu = 1 };
FIXTURE_VARIANT_ADD(reload, cpu_here){ .flags = UPMC_CPU, .cpu = 0 };
FIXTURE_VARIANT_ADD(reload, cpu_elsewhere){ .flags = UPMC_CPU, .cpu = 1 };

static FIXTURE_SETUP(reload)
{
	ASSERT_EQ(0, pin_thread(0, 0));
	/* A CPU set would count any other task that ran during a measurement. */
	ASSERT_EQ(0, run_first());
}

/* The next test must find no mask, in the registers or in the module's memory. */
static FIXTURE_TEARDOWN(reload)
{
	upmc_close(self->set);
	upmc_close(self->earlier);
	try_unload_module();
	use_counters(variant->cpu, NR_GENERAL);
	try_load_module();
}

static int open_set(struct upmc_set **set, const FIXTURE_VARIANT(reload) * variant)
{
	if (variant->flags & UPMC_CPU)
		return upmc_open(set, "instructions",
				 MODULE_OPTS(.flags = UPMC_CPU, .cpu = variant->cpu));
	return upmc_open(set, "instructions", MODULE_OPTS());
}

/* Opens a set, which must do without @stale, and measures while perf's counter 0 overflows. */
static void expect_left_out(struct __test_metadata *_metadata, struct upmc_set **set,
			    const FIXTURE_VARIANT(reload) * variant, int stale)
{
	struct upmc_abi_info info = { .size = sizeof(info) };
	uint64_t count = 0, branches = 0;
	int fd, err;

	ASSERT_OK(open_set(set, variant));
	ASSERT_OK(upmc_module_info(&info));
	EXPECT_EQ(0, (info.thread_counters | info.cpu_counters) & 1U << stale);

	ASSERT_EQ(0, pin_thread(0, variant->cpu));
	fd = open_or_abort(pinned_branches(SAMPLE_PERIOD), variant->cpu, -1);
	err = measure_spin(*set, ROUNDS, &count, 1);
	EXPECT_EQ(sizeof(branches), read(fd, &branches, sizeof(branches)));
	close(fd);
	EXPECT_LE(ROUNDS, branches);
	ASSERT_OK(err);
	EXPECT_COUNT(count, ROUNDS * SPIN_LENGTH);
}

TEST_F(reload, left_before_the_module_was_loaded)
{
	ASSERT_EQ(0, try_unload_module());
	leave_stale_reload(variant->cpu, TOP);
	ASSERT_EQ(0, try_load_module());
	expect_left_out(_metadata, &self->set, variant, TOP);
}

TEST_F(reload, left_after_the_module_was_loaded)
{
	leave_stale_reload(variant->cpu, TOP);
	expect_left_out(_metadata, &self->set, variant, TOP);
}

TEST_F(reload, left_below_an_open_set)
{
	ASSERT_OK(open_set(&self->earlier, variant));
	leave_stale_reload(variant->cpu, TOP - 1);
	expect_left_out(_metadata, &self->set, variant, TOP - 1);
	EXPECT_EXACT(self->earlier);
}

TEST_HARNESS_MAIN
