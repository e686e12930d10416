// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Fills in the public part of a set, which decides what the inline reads may do. */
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

/* @slot is the position of "cycles" among the hardware events, which are all that the page has. */
static void enable_inline_cycles(struct upmc_full_set *set, unsigned int slot)
{
	struct upmc_set *public = &set->public;
	const struct upmc_abi_page *page = public->page;

	if (!upmc_arch_has_cycles(page->index[slot]))
		return;
	public->cycles_mode = 1U << UPMC_ARCH_PROTOCOL;
	public->cycles_reader = upmc_arch_reader(page->index[slot]);
	public->cycles_base = &page->base[slot];
	public->cycles_steady = &page->steady;
	set->cycles_origin = -page->base[slot];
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
		if ((int)i == set->cycles)
			enable_inline_cycles(set, slot);
		slot++;
	}
	public->first.mode = public->mode[0];
	public->first.reader = public->reader[0];
}
