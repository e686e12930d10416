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

#define TAG BIT_ULL(46)

/* The counters that stood still when this CPU came online. */
static DEFINE_PER_CPU(u32, frozen);

static u64 enable_bit(const struct upmc_hw_set *set)
{
	return set->counting ? ARCH_PERFMON_EVENTSEL_ENABLE : 0;
}

enum condition {
	SOUND,
	WIPED, /* but still programmed as we left it */
	TAKEN, /* perf's now, and not to be touched */
};

static __always_inline enum condition save(struct upmc_pmc *pmc)
{
	u64 selector;

	rdmsrq(selector_msr(pmc->index), selector);
	pmc->raw = native_read_pmc(pmc->index);
	if ((selector & ~ARCH_PERFMON_EVENTSEL_ENABLE) != pmc->selector || pmc->raw >= 2 * TAG)
		return TAKEN;
	return pmc->raw >= TAG ? SOUND : WIPED;
}

static enum upmc_loss x86_load(struct upmc_hw_set *set)
{
	u64 enable = enable_bit(set);
	struct upmc_pmc *pmc;

	if (unlikely(set->mask & __this_cpu_read(upmc_perf_held)))
		return UPMC_LOSS_CROWDED;
	if (unlikely(set->mask & __this_cpu_read(frozen)))
		return UPMC_LOSS_CORE_TYPE;
	for_each_pmc(pmc, set) {
		wrmsrq(counter_msr(pmc->index), pmc->raw);
		wrmsrq(selector_msr(pmc->index), pmc->selector | enable);
	}
	return UPMC_LOSS_NONE;
}

/*
 * Zeroes the counters, because the next thread may have RDPMC too and must not see the counts. Perf
 * wipes only the counters that it has used itself.
 */
static enum upmc_loss x86_unload(struct upmc_hw_set *set)
{
	enum upmc_loss loss = UPMC_LOSS_NONE;
	struct upmc_pmc *pmc;

	for_each_pmc(pmc, set) {
		enum condition condition = save(pmc);

		if (unlikely(condition != SOUND))
			loss = UPMC_LOSS_TAKEN;
		if (unlikely(condition == TAKEN))
			continue;
		wrmsrq(selector_msr(pmc->index), 0);
		wrmsrq(counter_msr(pmc->index), 0);
	}
	return loss;
}

static enum upmc_loss x86_sample(struct upmc_hw_set *set)
{
	struct upmc_pmc *pmc;

	for_each_pmc(pmc, set)
		if (unlikely(save(pmc) != SOUND))
			return UPMC_LOSS_TAKEN;
	return UPMC_LOSS_NONE;
}

static enum upmc_loss x86_run(struct upmc_hw_set *set)
{
	u64 enable = enable_bit(set);
	struct upmc_pmc *pmc;
	enum upmc_loss loss;

	loss = x86_sample(set);
	if (unlikely(loss))
		return loss;
	for_each_pmc(pmc, set)
		wrmsrq(selector_msr(pmc->index), pmc->selector | enable);
	return UPMC_LOSS_NONE;
}

static int encode_raw(struct upmc_pmc *pmc, const struct upmc_core_type *type, u32 *refusal)
{
	u64 config = pmc->event.config;
	int err;

	if (config & ~type->config)
		return upmc_refuse(refusal, UPMC_REFUSAL_SELECTOR);
	err = upmc_x86_vendor.candidates(config, &pmc->candidates);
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
	still = upmc_x86_find_frozen(type->counters);
	__this_cpu_write(frozen, still);
	if (still)
		pr_warn("CPU %d: leaving out the counters %#x, which do not count\n",
			smp_processor_id(), still);
	type->counters &= ~still;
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

	err = upmc_perf_make_room();
	if (err)
		return err;
	return upmc_perf_flush_wipes();
}

static void x86_info(struct upmc_abi_info *info)
{
	upmc_x86_vendor.name(info->name, sizeof(info->name));
}

/* The boot CPU wakes from suspend without going through hotplug. */
UPMC_DEFINE_RESUME(resume, upmc_perf_open_global_enable);

static int x86_driver_init(void)
{
	int err;

	err = upmc_x86_choose_vendor();
	if (err)
		return err;
	err = upmc_perf_events_init();
	if (err)
		return err;
	err = upmc_perf_wrap_init();
	if (err) {
		upmc_perf_events_exit();
		return err;
	}
	upmc_perf_rdpmc_init();
	register_syscore(&resume);
	return 0;
}

static void x86_driver_exit(void)
{
	unregister_syscore(&resume);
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

	.online = x86_online,
	.maybe_absent = x86_maybe_absent,

	.describe = x86_describe,
	.power_up = upmc_perf_open_global_enable,
	.load = x86_load,
	.unload = x86_unload,
	.sample = x86_sample,
	.run = x86_run,
};
