// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The wait for a steady clock, against simulated governors. */
#include <kselftest_harness.h>

#include "bench/steady.h"

#define MS 1000000ULL
#define HOLD_NS (100 * MS)
#define PROBE_CYCLES 65536ULL

struct core {
	uint64_t mhz, top_mhz, step_mhz;
	uint64_t period_ns; /* between two steps */
	uint64_t away_ns; /* for which every third probe is preempted */
	uint64_t now_ns, probes;
};

/* Runs one wait, with up to 1% of noise on each probe. Returns its length. */
static uint64_t wait_on(struct core *core, uint64_t *known_ns)
{
	struct upmc_steady steady = { .hold_ns = HOLD_NS, .known_ns = *known_ns };
	uint64_t start_ns = core->now_ns, next_step_ns = core->now_ns + core->period_ns, probe_ns;

	do {
		if (core->now_ns >= next_step_ns && core->mhz != core->top_mhz) {
			core->mhz += core->step_mhz;
			next_step_ns += core->period_ns;
		}
		probe_ns = 1000 * PROBE_CYCLES / core->mhz;
		probe_ns += probe_ns * (core->probes * 7 % 11) / 1000;
		if (core->probes++ % 3 == 0)
			probe_ns += core->away_ns;
		core->now_ns += probe_ns;
	} while (!upmc_steady_judge(&steady, probe_ns));
	*known_ns = steady.probe_ns;
	return core->now_ns - start_ns;
}

TEST(a_steady_clock_takes_one_hold)
{
	struct core core = { .mhz = 1800, .top_mhz = 1800 };
	uint64_t known_ns = 0;

	EXPECT_EQ(100, wait_on(&core, &known_ns) / MS);
}

TEST(a_late_jump_is_awaited)
{
	struct core core = { .mhz = 600, .top_mhz = 1800, .step_mhz = 1200, .period_ns = 90 * MS };
	uint64_t known_ns = 0;

	EXPECT_EQ(190, wait_on(&core, &known_ns) / MS);
	EXPECT_EQ(1800, core.mhz);
}

TEST(a_ramp_is_followed_to_its_top)
{
	struct core core = { .mhz = 600, .top_mhz = 1800, .step_mhz = 100, .period_ns = 40 * MS };
	uint64_t known_ns = 0;

	EXPECT_EQ(12 * 40 + 100, wait_on(&core, &known_ns) / MS);
	EXPECT_EQ(1800, core.mhz);
}

TEST(steps_below_the_noise_add_up)
{
	struct core core = { .mhz = 1500, .top_mhz = 1800, .step_mhz = 10, .period_ns = 10 * MS };
	uint64_t known_ns = 0;

	wait_on(&core, &known_ns);
	EXPECT_EQ(1800, core.mhz);
}

/* The second step comes after 150 ms, of which the probes have had less than half. */
TEST(preemption_does_not_count_as_holding)
{
	struct core core = { .mhz = 600,
			     .top_mhz = 1800,
			     .step_mhz = 600,
			     .period_ns = 150 * MS,
			     .away_ns = MS / 4 };
	uint64_t known_ns = 0;

	EXPECT_GT(UPMC_STEADY_LIMIT_NS, wait_on(&core, &known_ns));
	EXPECT_EQ(1800, core.mhz);
}

TEST(a_clock_that_never_settles_is_given_up)
{
	struct core core = { .mhz = 600, .top_mhz = 6000, .step_mhz = 100, .period_ns = 80 * MS };
	uint64_t known_ns = 0;

	EXPECT_EQ(UPMC_STEADY_LIMIT_NS / MS, wait_on(&core, &known_ns) / MS);
}

TEST(a_later_wait_lasts_until_the_clock_is_back)
{
	struct core core = { .mhz = 600, .top_mhz = 1800, .step_mhz = 600, .period_ns = 30 * MS };
	uint64_t known_ns = 0, probes;

	wait_on(&core, &known_ns);
	probes = core.probes;
	wait_on(&core, &known_ns);
	EXPECT_EQ(probes + 1, core.probes);

	core.mhz = 600;
	EXPECT_EQ(60, wait_on(&core, &known_ns) / MS);
	EXPECT_EQ(1800, core.mhz);
}

TEST(a_throttled_clock_becomes_the_known_one)
{
	struct core core = { .mhz = 1800, .top_mhz = 1800 };
	uint64_t known_ns = 0;

	wait_on(&core, &known_ns);
	core = (struct core){ .mhz = 1500, .top_mhz = 1500 };
	EXPECT_EQ(100, wait_on(&core, &known_ns) / MS);
	EXPECT_EQ(0, wait_on(&core, &known_ns) / MS);
}

TEST_HARNESS_MAIN
