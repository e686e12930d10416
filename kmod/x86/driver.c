// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * Puts sets on the general counters of an x86 PMU.
 *
 * Counters cannot be reserved here: perf may take or wipe one at any time, and tells nobody. So
 * each of ours carries a tag. It starts at 2^46 and is moved back long before 2^47, whereas a wiped
 * counter is near 0 and perf starts its own above 2^47. That also means that ours never overflow,
 * which perf's interrupt handler would not expect.
 */
#include <linux/nospec.h>

#include "x86.h"

#define TAG BIT_ULL(46)

static struct upmc_x86_vendor vendor __ro_after_init;

static u32 selector_msr(const struct upmc_counter *counter)
{
	return vendor.selector_msr + counter->index * vendor.stride;
}

static u32 counter_msr(const struct upmc_counter *counter)
{
	return vendor.counter_msr + counter->index * vendor.stride;
}

static u64 enable_bit(const struct upmc_set *set)
{
	return upmc_set_counting(set) ? ARCH_PERFMON_EVENTSEL_ENABLE : 0;
}

enum condition {
	SOUND,
	WIPED, /* but still programmed as we left it */
	TAKEN, /* perf's now, and not to be touched */
};

static __always_inline enum condition save(struct upmc_counter *counter)
{
	u64 selector;

	rdmsrq(selector_msr(counter), selector);
	counter->raw = native_read_pmc(counter->index);
	if ((selector & ~ARCH_PERFMON_EVENTSEL_ENABLE) != counter->selector ||
	    counter->raw >= 2 * TAG)
		return TAKEN;
	return counter->raw >= TAG ? SOUND : WIPED;
}

static enum upmc_loss x86_load(struct upmc_set *set)
{
	u64 enable = enable_bit(set);
	struct upmc_counter *counter;

	if (unlikely(set->mask & set->ctx->arch.taken))
		return UPMC_LOSS_CROWDED;
	for_each_counter(counter, set) {
		wrmsrq(counter_msr(counter), counter->raw);
		wrmsrq(selector_msr(counter), counter->selector | enable);
	}
	return UPMC_LOSS_NONE;
}

/* The next thread may have RDPMC too, and perf wipes only the counters that it has used itself. */
static enum upmc_loss x86_unload(struct upmc_set *set)
{
	enum upmc_loss loss = UPMC_LOSS_NONE;
	struct upmc_counter *counter;

	for_each_counter(counter, set) {
		enum condition condition = save(counter);

		if (unlikely(condition != SOUND))
			loss = UPMC_LOSS_TAKEN;
		if (unlikely(condition == TAKEN))
			continue;
		wrmsrq(selector_msr(counter), 0);
		wrmsrq(counter_msr(counter), 0);
	}
	return loss;
}

static enum upmc_loss x86_sample(struct upmc_set *set)
{
	struct upmc_counter *counter;

	for_each_counter(counter, set)
		if (unlikely(save(counter) != SOUND))
			return UPMC_LOSS_TAKEN;
	return UPMC_LOSS_NONE;
}

static enum upmc_loss x86_run(struct upmc_set *set)
{
	enum upmc_loss loss = x86_sample(set);
	u64 enable = enable_bit(set);
	struct upmc_counter *counter;

	if (unlikely(loss))
		return loss;
	for_each_counter(counter, set)
		wrmsrq(selector_msr(counter), counter->selector | enable);
	return UPMC_LOSS_NONE;
}

static int x86_encode(struct upmc_counter *counter, const struct upmc_core_type *type)
{
	const struct upmc_abi_event *event = &counter->event;

	counter->candidates = type->counters;
	if (event->flags & UPMC_EVENT_RAW) {
		int candidates;

		if (event->config & ~type->config)
			return UPMC_REFUSAL_SELECTOR;
		candidates = vendor.candidates(event->config);
		if (candidates < 0)
			return candidates;
		counter->candidates &= candidates;
		if (!counter->candidates)
			return UPMC_REFUSAL_SELECTOR;
		counter->selector = event->config;
	} else if (type->events[0] & BIT(event->config)) {
		counter->selector =
			vendor.generic[array_index_nospec((u32)event->config, UPMC_NR_GENERIC)];
	} else {
		return UPMC_REFUSAL_ABSENT;
	}

	if (event->flags & UPMC_EVENT_USER)
		counter->selector |= ARCH_PERFMON_EVENTSEL_USR;
	if (event->flags & UPMC_EVENT_KERNEL)
		counter->selector |= ARCH_PERFMON_EVENTSEL_OS;
	return UPMC_REFUSAL_NONE;
}

static int x86_describe(struct upmc_core_type *type)
{
	return vendor.describe(type);
}

static void x86_info(struct upmc_abi_info *info)
{
	vendor.name(info->name, sizeof(info->name));
}

static int x86_probe(void)
{
	switch (boot_cpu_data.x86_vendor) {
	case X86_VENDOR_INTEL:
		vendor = upmc_intel;
		break;
	case X86_VENDOR_AMD:
	case X86_VENDOR_HYGON:
		vendor = upmc_amd;
		break;
	default:
		pr_err("this CPU is neither Intel's nor AMD's\n");
		return -ENODEV;
	}
	return upmc_x86_perf_init();
}

const struct upmc_pmu upmc_pmu = {
	.protocol = UPMC_PROTOCOL_X86,
	.origin = TAG,
	/* That leaves 2^45 events before the tag runs out: 580 a nanosecond. */
	.span = TAG / 2,
	.refresh_ns = 60 * NSEC_PER_SEC,
	.offline_loses = true,

	.init = x86_probe,
	.info = x86_info,
	.encode = x86_encode,
	.attach = upmc_x86_attach,
	.detach = upmc_x86_detach,
	.recover = upmc_x86_recover,
	.busy = upmc_x86_busy,

	.describe = x86_describe,
	.enter = upmc_x86_enter,
	.load = x86_load,
	.unload = x86_unload,
	.sample = x86_sample,
	.run = x86_run,
};
