// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * Puts sets on the general counters of an x86 PMU.
 *
 * The counters are reserved, but a perf event that cannot wait may still take one, and perf tells
 * nobody. So each of ours carries a tag. It starts at 2^46 and is moved back long before 2^47,
 * whereas a wiped counter is near 0 and perf starts its own above 2^47. That also means that ours
 * never overflow, which perf's interrupt handler would not expect.
 */
#include <linux/nospec.h>

#include "perf/perf.h"
#include "watch.h"

#define TAG BIT_ULL(46)

/* The counters that stood still when this CPU came online. */
static DEFINE_PER_CPU(u32, frozen);

static u64 enable_bit(bool counting)
{
	return counting ? ARCH_PERFMON_EVENTSEL_ENABLE : 0;
}

enum condition {
	SOUND,
	DISTURBED, /* wiped, started or stopped, but still on our event */
	TAKEN, /* perf's or another tool's now, and not to be touched */
};

static __always_inline enum condition save(struct upmc_pmc *pmc, u64 enable)
{
	u64 change = upmc_rdmsr(selector_msr(pmc->index)) ^ (pmc->selector | enable);

	pmc->raw = native_read_pmc(pmc->index);
	if (change & ~ARCH_PERFMON_EVENTSEL_ENABLE || pmc->raw >= 2 * TAG)
		return TAKEN;
	if (change || pmc->raw < TAG)
		return DISTURBED;
	return SOUND;
}

/* The counters on which something of perf's would falsify a set. */
static u32 crowded_counters(void)
{
	u32 counters = __this_cpu_read(upmc_perf_held) | __this_cpu_read(upmc_perf_reloading);

	if (unlikely(upmc_x86_vendor.leaks))
		counters |= upmc_perf_leaked_into();
	return counters;
}

static enum upmc_loss x86_load(struct upmc_hw_set *set)
{
	struct upmc_x86_watch *watch = this_cpu_ptr(&upmc_x86_watches);
	u64 enable = enable_bit(set->counting);
	struct upmc_pmc *pmc;

	if (unlikely(set->mask & __this_cpu_read(frozen)))
		return UPMC_LOSS_CORE_TYPE;
	if (unlikely(atomic_read(&watch->spoilt) & set->mask))
		atomic_andnot(set->mask, &watch->spoilt);
	WRITE_ONCE(watch->loaded, watch->loaded | set->mask);
	if (unlikely(set->mask & crowded_counters())) {
		WRITE_ONCE(watch->loaded, watch->loaded & ~set->mask);
		return UPMC_LOSS_CROWDED;
	}

	if (set->counting) {
		upmc_x86_check_enable(watch, set->mask);
		watch->running |= set->mask;
	}
	for_each_pmc(pmc, set) {
		upmc_wrmsr(counter_msr(pmc->index), pmc->raw);
		upmc_wrmsr(selector_msr(pmc->index), pmc->selector | enable);
	}
	return UPMC_LOSS_NONE;
}

/* Whether the set has miscounted although its own registers are in order. */
static bool is_spoilt(struct upmc_x86_watch *watch, const struct upmc_hw_set *set, u32 starting)
{
	upmc_x86_check_enable(watch, starting);
	return atomic_read(&watch->spoilt) & set->mask;
}

/*
 * Zeroes the counters, because the next thread may have RDPMC too and must not see the counts. Perf
 * wipes only the counters that it has used itself.
 */
static enum upmc_loss x86_unload(struct upmc_hw_set *set)
{
	struct upmc_x86_watch *watch = this_cpu_ptr(&upmc_x86_watches);
	u64 enable = enable_bit(watch->running & set->mask);
	enum upmc_loss loss = UPMC_LOSS_NONE;
	struct upmc_pmc *pmc;

	for_each_pmc(pmc, set) {
		enum condition condition = save(pmc, enable);

		if (unlikely(condition != SOUND))
			loss = UPMC_LOSS_TAKEN;
		if (unlikely(condition == TAKEN))
			continue;
		upmc_wrmsr(selector_msr(pmc->index), 0);
		upmc_wrmsr(counter_msr(pmc->index), 0);
	}
	if (unlikely(is_spoilt(watch, set, 0)))
		loss = UPMC_LOSS_TAKEN;
	watch->running &= ~set->mask;
	WRITE_ONCE(watch->loaded, watch->loaded & ~set->mask);
	return loss;
}

/* Samples a set, and opens the global enable for the counters in @starting. */
static enum upmc_loss check(struct upmc_x86_watch *watch, struct upmc_hw_set *set, u32 starting)
{
	u64 enable = enable_bit(watch->running & set->mask);
	struct upmc_pmc *pmc;

	for_each_pmc(pmc, set)
		if (unlikely(save(pmc, enable) != SOUND))
			return UPMC_LOSS_TAKEN;
	if (unlikely(is_spoilt(watch, set, starting)))
		return UPMC_LOSS_TAKEN;
	return UPMC_LOSS_NONE;
}

static enum upmc_loss x86_sample(struct upmc_hw_set *set)
{
	return check(this_cpu_ptr(&upmc_x86_watches), set, 0);
}

static enum upmc_loss x86_run(struct upmc_hw_set *set)
{
	struct upmc_x86_watch *watch = this_cpu_ptr(&upmc_x86_watches);
	u32 running = set->counting ? set->mask : 0;
	struct upmc_pmc *pmc;
	enum upmc_loss loss;

	loss = check(watch, set, running);
	if (unlikely(loss))
		return loss;
	watch->running = (watch->running & ~set->mask) | running;
	for_each_pmc(pmc, set)
		upmc_wrmsr(selector_msr(pmc->index), pmc->selector | enable_bit(running));
	return UPMC_LOSS_NONE;
}

static int encode_raw(struct upmc_pmc *pmc, const struct upmc_core_type *type, u32 *refusal)
{
	u64 config = pmc->event.config;
	int err;

	if (config & ~type->config)
		return upmc_refuse(refusal, UPMC_REFUSAL_SELECTOR);
	err = upmc_x86_vendor.candidates(type, config, &pmc->candidates);
	if (err)
		return err;
	pmc->candidates &= type->counters;
	if (!pmc->candidates)
		return upmc_refuse(refusal, UPMC_REFUSAL_SELECTOR);
	pmc->selector = config;
	return 0;
}

static int encode_generic(struct upmc_pmc *pmc, const struct upmc_core_type *type, u32 *refusal)
{
	u32 generic = pmc->event.config;

	if (!(type->events[0] & BIT(generic)))
		return upmc_refuse(refusal, UPMC_REFUSAL_ABSENT);
	pmc->candidates = type->counters;
	pmc->selector = upmc_x86_vendor.generic[array_index_nospec(generic, UPMC_NR_GENERIC)];
	return 0;
}

static int x86_encode(struct upmc_pmc *pmc, const struct upmc_core_type *type, u32 *refusal)
{
	u32 flags = pmc->event.flags;
	int err;

	if (flags & UPMC_EVENT_RAW)
		err = encode_raw(pmc, type, refusal);
	else
		err = encode_generic(pmc, type, refusal);
	if (err)
		return err;

	if (flags & UPMC_EVENT_USER)
		pmc->selector |= ARCH_PERFMON_EVENTSEL_USR;
	if (flags & UPMC_EVENT_KERNEL)
		pmc->selector |= ARCH_PERFMON_EVENTSEL_OS;
	return 0;
}

static int x86_describe(struct upmc_core_type *type)
{
	u32 still;
	int err;

	err = upmc_x86_vendor.describe(type);
	if (err)
		return err;
	still = upmc_x86_find_frozen(type);
	__this_cpu_write(frozen, still);
	if (still)
		pr_warn("CPU %d: leaving out the counters %#x, which do not count\n",
			smp_processor_id(), still);
	type->counters &= ~still;
	upmc_perf_find_reloads();
	return 0;
}

static int x86_online(unsigned int cpu)
{
	int err;

	if (upmc_x86_is_hybrid()) {
		err = upmc_perf_wrap_late(cpu);
		if (err)
			return err;
	}
	if (upmc_intel_nr_fixed())
		upmc_perf_learn_fixed(upmc_intel_nr_fixed());
	upmc_x86_open_cycles_online(cpu);
	return upmc_perf_check_numbering();
}

/*
 * A hybrid CPU's small cores have fewer counters than its big ones. Until both types have been
 * online, only the four that every core has are certain.
 */
static u32 x86_maybe_absent(unsigned int cpu)
{
	if (upmc_x86_is_hybrid() && upmc_perf_nr_pmus < 2)
		return GENMASK(31, 4);
	return 0;
}

static int x86_prepare(void)
{
	int err;

	err = upmc_perf_clear_reserved();
	if (err)
		return err;
	return upmc_perf_flush_wipes();
}

static void x86_info(struct upmc_abi_info *info)
{
	upmc_x86_vendor.name(info->name, sizeof(info->name));
	if (upmc_x86_has_open_cycles())
		info->flags |= UPMC_INFO_HAS_OPEN_CYCLES;
	if (upmc_x86_cycles_are_open)
		info->flags |= UPMC_INFO_OPEN_CYCLES;
}

static int x86_driver_init(void)
{
	int err;

	err = upmc_x86_choose_vendor();
	if (err)
		return err;
	err = upmc_perf_events_init();
	if (err)
		return err;
	upmc_perf_reserve_init();
	err = upmc_perf_wrap_init();
	if (err) {
		upmc_perf_events_exit();
		return err;
	}
	upmc_perf_rdpmc_init();
	upmc_x86_open_cycles_init();
	upmc_x86_watch_init();
	return 0;
}

static void x86_driver_exit(void)
{
	upmc_x86_watch_exit();
	upmc_x86_open_cycles_exit();
	upmc_perf_rdpmc_exit();
	upmc_perf_wrap_exit();
	upmc_perf_events_exit();
}

const struct upmc_pmu upmc_pmu = {
	.protocol = UPMC_PROTOCOL_X86,
	.origin = TAG,
	/*
	 * The tag lasts for 2^45 more events, enough for 580 a nanosecond until the next refresh.
	 */
	.span = TAG / 2,
	.refresh_ns = 60 * NSEC_PER_SEC,
	.offline_loses = true,

	.init = x86_driver_init,
	.exit = x86_driver_exit,
	.info = x86_info,
	.encode = x86_encode,
	.attach = upmc_perf_attach,
	.detach = upmc_perf_detach,
	.busy = upmc_perf_busy,
	.has_own_events = upmc_perf_has_own_events,
	.reserve = upmc_perf_reserve,
	.unreserve = upmc_perf_unreserve,
	.prepare = x86_prepare,
	.open_cycles = upmc_x86_open_cycles,

	.online = x86_online,
	.maybe_absent = x86_maybe_absent,

	.describe = x86_describe,
	.load = x86_load,
	.unload = x86_unload,
	.sample = x86_sample,
	.run = x86_run,
};
