// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * Puts sets on the Arm PMU. Their counters are reserved, so perf never takes one, and their
 * overflow interrupts stay off, because the interrupt line is perf's.
 *
 * Another tool may write the registers all the same. So a set is lost if its counters have been
 * stopped, started or reprogrammed, or have gone backwards.
 */
#include "control.h"

/*
 * A tool that runs on a CPU set's own CPU sends no IPI, and a counter that it zeroes may pass its
 * last known value before we look again. So the counters of a CPU set start this high, which they
 * cannot reach again in between. Those of a thread set cannot, because it reads them bare.
 */
#define NARROW_OFFSET BIT_ULL(30)
#define WIDE_OFFSET BIT_ULL(62)

static void set_offsets(struct upmc_hw_context *ctx)
{
	u32 wide = pmu_wide_counters();
	struct upmc_hw_set *set;
	struct upmc_pmc *pmc;

	list_for_each_entry(set, &ctx->sets, node) {
		for_each_pmc(pmc, set) {
			if (wide & BIT(pmc->index))
				pmc->offset = WIDE_OFFSET;
			else
				pmc->offset = NARROW_OFFSET;
		}
	}
}

static u32 access_for(const struct upmc_hw_context *ctx)
{
	const struct upmc_pmc *pmc;
	const struct upmc_hw_set *set;

	list_for_each_entry(set, &ctx->sets, node)
		for_each_pmc(pmc, set)
			if ((pmc->selector & SELECTOR_EVENT) == EVENT_SW_INCR)
				return ACCESS_COUNTERS | ACCESS_INCREMENT;
	return ACCESS_COUNTERS;
}

static void arm_enter(struct upmc_hw_context *ctx)
{
	if (!ctx->task) {
		set_offsets(ctx);
		return;
	}
	upmc_access_set(UPMC_FOR_THREAD, access_for(ctx));
	/* An ARMv7 reader may have been preempted between selecting a counter and reading it. */
	if (IS_ENABLED(CONFIG_ARM) && ctx->arch.selection_saved) {
		pmu_write(pmselr, ctx->arch.selection);
		ctx->arch.selection_saved = false;
	}
}

static void arm_leave(struct upmc_hw_context *ctx)
{
	if (!ctx->task)
		return;
	upmc_access_set(UPMC_FOR_THREAD, 0);
	if (IS_ENABLED(CONFIG_ARM)) {
		ctx->arch.selection = pmu_read(pmselr);
		ctx->arch.selection_saved = true;
	}
}

/* This checks only what it overwrites. The rest is still there when the set is next sampled. */
static enum upmc_loss arm_run(struct upmc_hw_set *set)
{
	struct upmc_control *control = this_cpu_ptr(&upmc_controls);
	unsigned long counters = set->mask;

	if (unlikely(!pmcr_is_on_and_undivided())) {
		control_mend_pmcr(control);
		if (control->spoilt & counters)
			return UPMC_LOSS_TAKEN;
	}
	if (unlikely(!control_enables_are_ours(control, counters)))
		return UPMC_LOSS_TAKEN;
	if (set->counting)
		control_start(control, counters);
	else
		control_stop(control, counters);
	isb(); /* the change takes effect before the caller reads a counter or the time */
	return UPMC_LOSS_NONE;
}

static enum upmc_loss arm_load(struct upmc_hw_set *set)
{
	struct upmc_control *control = this_cpu_ptr(&upmc_controls);
	struct upmc_pmc *pmc;

	if (unlikely(set->mask & control->frozen))
		return UPMC_LOSS_CORE_TYPE;
	/* Without perf's driver, nobody has brought these out of their unknown reset state. */
	pmu_write(pmcntenclr, set->mask);
	pmu_mask_interrupts(set->mask);
	pmu_switch_on();
	control->spoilt &= ~set->mask;
	for_each_pmc(pmc, set)
		pmu_program(pmc->index, pmc->selector, pmc->raw + pmc->offset);
	isb(); /* the selectors take effect before the counters start */
	if (set->counting)
		control_start(control, set->mask);
	return UPMC_LOSS_NONE;
}

/* Saves the raw values. Returns false if a counter has been reprogrammed, or has gone backwards. */
static __always_inline bool save(struct upmc_hw_set *set, bool zero)
{
	struct upmc_pmc *pmc;
	bool sound = true;

	for_each_pmc(pmc, set) {
		struct pmu_counter counter = pmu_fetch(pmc->index, zero);

		if (counter.selector != pmc->selector || counter.value < pmc->raw + pmc->offset)
			sound = false;
		pmc->raw = counter.value - pmc->offset;
	}
	return sound;
}

/*
 * Zeroes the counters, because the next thread may have access too and must not see the counts.
 * Perf wipes only the counters that it thinks unused.
 */
static enum upmc_loss arm_unload(struct upmc_hw_set *set)
{
	struct upmc_control *control = this_cpu_ptr(&upmc_controls);
	bool obeyed = control_was_obeyed(control, set->mask);

	control_stop(control, set->mask);
	isb(); /* the counters stop before they are read */
	if (unlikely(!save(set, true) || !obeyed))
		return UPMC_LOSS_TAKEN;
	return UPMC_LOSS_NONE;
}

static enum upmc_loss arm_sample(struct upmc_hw_set *set)
{
	if (!control_was_obeyed(this_cpu_ptr(&upmc_controls), set->mask) || !save(set, false))
		return UPMC_LOSS_TAKEN;
	return UPMC_LOSS_NONE;
}

static void arm_info(struct upmc_abi_info *info)
{
	enum upmc_arm_version version = pmu_version();

	if (version < UPMC_PMU_V3P1)
		snprintf(info->name, sizeof(info->name), "Arm PMUv%u", version);
	else
		snprintf(info->name, sizeof(info->name), "Arm PMUv3p%u",
			 upmc_arm_minor_version(version));
	info->flags = upmc_arm_open_cycles_flags();
	if (upmc_arm_sysctl_faults())
		info->flags |= UPMC_INFO_SYSCTL_FAULTS;
}

/* A CPU set stays on the PMU while every thread runs, so a writable PMU could falsify it. */
static int arm_attach(struct upmc_hw_context *ctx, bool first, u32 *refusal)
{
	if (!ctx->task && upmc_arm_open_cycles_flags() & UPMC_INFO_WRITABLE)
		return upmc_refuse(refusal, UPMC_REFUSAL_WRITABLE);
	return 0;
}

static int arm_online(unsigned int cpu)
{
	upmc_arm_open_cycles_online();
	return upmc_arm_perf_online(cpu);
}

static int arm_init(void)
{
	int err;

	err = upmc_arm_check_version();
	if (err)
		return err;
	err = upmc_arm_workers_init();
	if (err)
		return err;
	upmc_arm_probes_init();
	upmc_arm_ipi_init();
	return 0;
}

static void arm_exit(void)
{
	upmc_arm_ipi_exit();
	upmc_arm_workers_exit();
	upmc_arm_perf_exit();
	upmc_arm_probes_exit();
}

const struct upmc_pmu upmc_pmu = {
	.protocol = UPMC_ARM_PROTOCOL,
#ifdef CONFIG_ARM64
	.named = BIT(CYCLE_COUNTER) | GENMASK(UPMC_ARM64_NAMED_COUNTERS - 1, 0),
	.dedicated = BIT(CYCLE_COUNTER),
#endif
	/* A wrap is at least 2^31 events further: 100 a nanosecond until the next refresh. */
	.span = BIT(30),
	.refresh_ns = 20 * NSEC_PER_MSEC,

	.init = arm_init,
	.exit = arm_exit,
	.info = arm_info,
	.encode = upmc_arm_encode,
	.is_common = upmc_arm_is_common,
	.attach = arm_attach,
	.begin_reserving = upmc_arm_begin_reserving,
	.reserve = upmc_arm_reserve,
	.unreserve = upmc_arm_unreserve,
	.end_reserving = upmc_arm_end_reserving,
	.open_cycles = upmc_arm_open_cycles,

	.online = arm_online,
	.maybe_absent = upmc_arm_maybe_absent,

	.describe = upmc_arm_describe,
	.power_up = upmc_arm_power_up,
	.power_down = upmc_arm_power_down,
	.enter = arm_enter,
	.leave = arm_leave,
	.load = arm_load,
	.unload = arm_unload,
	.sample = arm_sample,
	.run = arm_run,
};
