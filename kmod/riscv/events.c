// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * Finds out which counters can count an event, and whether they can tell the modes apart.
 *
 * Only the firmware knows the first, and only by programming a counter, so one that is in use gives
 * no answer. The second is tried out, because the firmware accepts a filter that nothing applies.
 */
#include <asm/cpufeature.h>

#include "riscv.h"

#define RAW_EVENT_BITS GENMASK_ULL(47, 0)
/* That of the narrowest known counter, for which the driver's span is chosen. */
#define LEAST_WIDTH 40

struct findings {
	u32 asked; /* the programmable counters that have answered */
	u32 suitable; /* those of them that can count the event */
	bool ignores_filter; /* one of those has counted it with every mode excluded */
};

/* Linux takes all harts to have the same counters, and so do these. */
static struct findings generic[UPMC_NR_GENERIC];
static DEFINE_RAW_SPINLOCK(generic_lock);

/* Programs one of the @counters, and returns its index or -ENOENT. */
int upmc_riscv_match(u32 counters, u64 selector, unsigned long filter)
{
	int index;

	if (!counters)
		return -ENOENT;
	index = sbi_counter_match(counters, selector, filter);
	if (index < 0 || counters & BIT(index))
		return index;
	/* The firmware has fallen back on a fixed counter, and has given it the filter. */
	upmc_fixed_restore_filter(index);
	return -ENOENT;
}

/* Whether one of the programmable @counters is free and can count the event. */
bool upmc_riscv_has_room(u64 selector, u32 counters)
{
	int index = upmc_riscv_match(counters, selector, BOTH_MODES);

	if (index < 0)
		return false;
	sbi_counters_release(BIT(index));
	return true;
}

static u32 find_suitable(u64 selector, u32 counters)
{
	u32 suitable = 0;

	while (counters & ~suitable) {
		int index = upmc_riscv_match(counters & ~suitable, selector, BOTH_MODES);

		if (index < 0)
			break;
		suitable |= BIT(index);
	}
	if (suitable)
		sbi_counters_release(suitable);
	return suitable;
}

/* The work of the trial is the return from the firmware. */
static bool counts_in_no_mode(u64 selector, u32 counters)
{
	int index = upmc_riscv_match(counters, selector, NO_MODE);
	u64 count;

	if (index < 0)
		return false;
	sbi_counter_start(index, 0);
	count = upmc_riscv_read(index);
	sbi_counters_release(BIT(index));
	return count;
}

/* Asks those of the programmable @counters that are idle on this CPU, and have not yet answered. */
static void investigate(struct findings *findings, u64 selector, u32 counters)
{
	u32 suitable;

	counters &= ~(findings->asked | upmc_riscv_perf_used() | upmc_riscv_loaded());
	suitable = find_suitable(selector, counters);
	findings->asked |= counters;
	findings->suitable |= suitable;
	if (suitable && counts_in_no_mode(selector, suitable))
		findings->ignores_filter = true;
}

static struct findings investigate_generic(enum upmc_generic event, u32 counters)
{
	struct findings findings;
	unsigned long flags;

	raw_spin_lock_irqsave(&generic_lock, flags);
	investigate(&generic[event], SELECTOR_OF_GENERIC(event), counters);
	findings = generic[event];
	raw_spin_unlock_irqrestore(&generic_lock, flags);
	return findings;
}

static struct findings investigate_raw(u64 config, u32 counters)
{
	struct findings findings = {};
	unsigned long flags;

	local_irq_save(flags);
	investigate(&findings, SELECTOR_OF_RAW(config), counters);
	local_irq_restore(flags);
	return findings;
}

/* A counter that has not answered is taken to be like the others. Loading a set has the last word. */
static u32 candidates_among(const struct findings *findings, u32 counters)
{
	if (findings->asked && !findings->suitable)
		return 0;
	return counters & (findings->suitable | ~findings->asked);
}

/* An event may be too rare to show up in its trial, and instructions are not. */
static bool filter_works(const struct findings *findings, u32 counters)
{
	if (!riscv_isa_extension_available(NULL, SSCOFPMF) || findings->ignores_filter)
		return false;
	return !investigate_generic(UPMC_GENERIC_INSTRUCTIONS, counters).ignores_filter;
}

static u32 fixed_counter_for(u64 selector)
{
	unsigned int index;

	for_each_fixed(index)
		if (selector == SELECTOR_OF_FIXED(index))
			return BIT(index);
	return 0;
}

int upmc_riscv_encode(struct upmc_pmc *pmc, const struct upmc_core_type *type, u32 *refusal)
{
	const struct upmc_abi_event *event = &pmc->event;
	u32 programmable = type->counters & ~FIXED_COUNTERS, fixed;
	struct findings findings;

	if (event->config & ~type->config)
		return upmc_refuse(refusal, UPMC_REFUSAL_SELECTOR);
	if (event->flags & UPMC_EVENT_RAW) {
		pmc->selector = SELECTOR_OF_RAW(event->config);
		findings = investigate_raw(event->config, programmable);
	} else {
		pmc->selector = SELECTOR_OF_GENERIC(event->config);
		findings = investigate_generic(event->config, programmable);
	}

	pmc->candidates = candidates_among(&findings, programmable);
	fixed = fixed_counter_for(pmc->selector) & type->counters;
	if (!pmc->candidates && !fixed)
		return upmc_refuse(refusal, UPMC_REFUSAL_ABSENT);

	/* A fixed counter is shared, and so counts both modes even if it has a filter. */
	if (event->flags & UPMC_EVENT_USER && event->flags & UPMC_EVENT_KERNEL)
		pmc->candidates |= fixed;
	else if (!pmc->candidates || !filter_works(&findings, programmable))
		return upmc_refuse(refusal, UPMC_REFUSAL_MODE);
	return 0;
}

int upmc_riscv_describe(struct upmc_core_type *type)
{
	unsigned long model = riscv_cached_marchid(smp_processor_id());
	unsigned int index, event;

	for (index = 0; index < UPMC_MAX_COUNTERS; index++) {
		unsigned int width = sbi_counter_width(index);

		if (index == TIME || width < LEAST_WIDTH)
			continue;
		type->counters |= BIT(index);
		if (width == 64)
			type->wide |= BIT(index);
	}
	type->id = upper_32_bits(model) ^ lower_32_bits(model);
	type->config = RAW_EVENT_BITS;

	upmc_fixed_try_filter();
	for (event = 0; event < UPMC_NR_GENERIC; event++)
		investigate_generic(event, type->counters & ~FIXED_COUNTERS);
	return 0;
}
