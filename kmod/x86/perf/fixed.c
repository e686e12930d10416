// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * The events that perf puts on Intel's fixed counters. Which they are depends on the core and on
 * the kernel, so each is tried once on each PMU.
 */
#include "perf/perf.h"

/* Perf's code for an event that only one fixed counter counts. */
#define ALONE_ON(counter) (((counter) + 1) << 8)

static const struct code {
	u16 config;
	u8 counter;
	bool always; /* no trial is needed, and the watchdog would spoil one */
} codes[] = {
	{ .config = ALONE_ON(0), .counter = 0 },
	{ .config = ALONE_ON(1), .counter = 1 },
	{ .config = ALONE_ON(2), .counter = 2, .always = true },
	{ .config = ALONE_ON(3), .counter = 3 },
	{ .config = ALONE_ON(4), .counter = 4 },
	{ .config = ALONE_ON(5), .counter = 5 },
	{ .config = ALONE_ON(6), .counter = 6 },
	/* These go on a general counter if theirs is taken. */
	{ .config = 0x00c0, .counter = 0, .always = true }, /* instructions */
	{ .config = 0x01c0, .counter = 0 }, /* precise instructions */
	{ .config = 0x003c, .counter = 1, .always = true }, /* cycles */
	{ .config = 0x013c, .counter = 2 }, /* reference cycles */
	{ .config = 0x0073, .counter = 4 }, /* the top-down events of the small cores */
	{ .config = 0x019c, .counter = 5 },
	{ .config = 0x02c2, .counter = 6 },
};

/* For each of upmc_perf_pmus, a mask of the codes that go on their counters. */
static unsigned long known[UPMC_MAX_CORE_TYPES];

/*
 * Runs on a CPU that has @nr_fixed fixed counters, under the hotplug lock. If a pinned event has a
 * counter now, its codes pass for general events, which at worst makes one of them wait in vain.
 */
void upmc_perf_learn_fixed(unsigned int nr_fixed)
{
	unsigned int cpu = raw_smp_processor_id();
	unsigned long *found = &known[upmc_perf_index_of(upmc_perf_pmu_on(cpu))];
	unsigned int i;

	if (*found)
		return;
	for (i = 0; i < ARRAY_SIZE(codes); i++) {
		const struct code *code = &codes[i];

		if (code->always && code->counter >= nr_fixed)
			continue;
		if (code->always ||
		    upmc_perf_try_event(cpu, code->config) == INTEL_PMC_IDX_FIXED + code->counter)
			set_bit(i, found);
	}
}

/* Returns the mask of the fixed counter that @pmu prefers for @config, or 0. */
u16 upmc_perf_fixed_for(const struct pmu *pmu, u64 config)
{
	const unsigned long *found = &known[upmc_perf_index_of(pmu)];
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(codes); i++)
		if (codes[i].config == config && test_bit(i, found))
			return BIT(codes[i].counter);
	return 0;
}

/*
 * Starts a pinned event for a fixed counter of @cpu, with the code that has the best claim to it.
 * An event that could go on a general counter gets the fixed one only if no older event wants it.
 */
struct perf_event *upmc_perf_pin_fixed(unsigned int cpu, unsigned int counter)
{
	const struct pmu *pmu = upmc_perf_pmu_on(cpu);
	const struct code *code;

	for (code = codes; code < codes + ARRAY_SIZE(codes); code++)
		if (upmc_perf_fixed_for(pmu, code->config) == BIT(counter))
			return upmc_perf_start_event(cpu, code->config);
	return ERR_PTR(-EOPNOTSUPP);
}
