// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The library's half of a read: it allows the inline path, and handles all that leaves it. */
#include <errno.h>
#include <sys/resource.h>

#include "base/error.h"
#include "set/module.h"
#include "set/set.h"

static int find_cycles(const struct upmc_event_list *list)
{
	unsigned int i;

	for (i = 0; i < list->nr; i++) {
		const struct upmc_event *event = &list->events[i];

		if (event->class == UPMC_CLASS_HARDWARE && !event->perf_only &&
		    !(event->abi.flags & UPMC_EVENT_RAW) &&
		    event->abi.config == UPMC_GENERIC_CYCLES)
			return (int)i;
	}
	return -1;
}

void upmc_disable_inline_cycles(struct upmc_set *set)
{
	static const __u32 never = UPMC_PROTOCOL_NONE;

	set->cycles_mode = 0;
	set->cycles_steady = &never;
}

void upmc_enable_inline(struct upmc_full_set *set)
{
	struct upmc_set *public = &set->public;
	const struct upmc_abi_page *page;
	unsigned int i, slot = 0;

	set->cycles = find_cycles(set->list);
	upmc_disable_inline_cycles(public);
	if (set->fallback)
		return;
	page = upmc_module_page(set->sources[UPMC_CLASS_HARDWARE]);
	if (!page)
		return;

	public->page = page;
	for (i = 0; i < set->list->nr; i++) {
		if (set->list->events[i].class != UPMC_CLASS_HARDWARE)
			continue;
		/* The page lists hardware events alone, so inline reads end at the first other. */
		if (slot == i) {
			public->mode[i] = set->owner;
			public->reader[i] = upmc_arch_reader(page->index[i]);
		}
		if ((int)i == set->cycles && upmc_arch_has_cycles(page->index[slot])) {
			public->cycles_mode = 1U << UPMC_ARCH_PROTOCOL;
			public->cycles_reader = upmc_arch_reader(page->index[slot]);
			public->cycles_base = &page->base[slot];
			public->cycles_steady = &page->steady;
			set->cycles_origin = -page->base[slot];
		}
		slot++;
	}
	public->first.mode = public->mode[0];
	public->first.reader = public->reader[0];
}

/* Puts one source's totals where the first @n events of the set have them. */
static void scatter(const struct upmc_full_set *set, enum upmc_event_class which,
		    const uint64_t *totals, uint64_t *values, unsigned int n)
{
	unsigned int i;

	for (i = 0; i < n; i++)
		if (set->list->events[i].class == which)
			values[i] = *totals++;
}

int upmc_read_slow(struct upmc_set *set, uint64_t *values, unsigned int n)
{
	const struct upmc_full_set *full = upmc_full(set);
	uint64_t totals[UPMC_MAX_EVENTS];
	unsigned int i, wanted = 0;
	int which, err;

	if (full->inherited)
		return upmc_fail_inherited();
	if (n > full->list->nr)
		return upmc_fail(-EINVAL, "cannot read %u events from a set of %u", n,
				 full->list->nr);

	for (i = 0; i < n; i++)
		wanted |= 1U << full->list->events[i].class;
	if (full->collecting && wanted & 1U << UPMC_CLASS_TICKS)
		return upmc_collect_read(full, values, n);
	for (which = UPMC_NR_CLASSES - 1; which >= 0; which--) {
		struct upmc_source *source = full->sources[which];

		if (!(wanted & 1U << which))
			continue;
		err = source->ops->read(source, totals, full->owner == upmc_owner);
		if (err)
			return err;
		scatter(full, which, totals, values, n);
	}
	return 0;
}

uint64_t upmc_cycles_slow(struct upmc_set *set)
{
	int position = upmc_full(set)->cycles;
	uint64_t values[UPMC_MAX_EVENTS];

	if (position < 0) {
		upmc_set_errmsg("upmc_cycles_raw() needs a set with the event \"cycles\"");
		return 0;
	}
	values[position] = 0;
	if (upmc_read_relaxed(set, values, position + 1))
		return 0;
	return upmc_full(set)->cycles_origin + values[position];
}

uint32_t upmc_switches(const struct upmc_set *set)
{
	struct rusage usage;

	if (set->page && !upmc_full(set)->inherited)
		return *(const volatile __u32 *)&set->page->switches;
	return getrusage(RUSAGE_THREAD, &usage) ? 0 : usage.ru_nvcsw + usage.ru_nivcsw;
}
