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

static void enable_page(struct upmc_full_set *set)
{
	const struct upmc_abi_page *page = upmc_module_page(set->sources[UPMC_CLASS_HARDWARE]);
	struct upmc_set *public = &set->public;
	unsigned int i, slot = 0;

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

static void route_call(struct upmc_route *route, struct upmc_source *source, unsigned int n)
{
	upmc_quick_read *read;

	if (!source->ops->quick_read)
		return;
	read = source->ops->quick_read(source, n);
	if (!read)
		return;
	route->detail = (uintptr_t)read;
	route->source = source;
	route->key = upmc_route_key(UPMC_WAY_CALL);
}

/* Like the inline reads, the routes end at the first event that is not the hardware's. */
static void add_routes(struct upmc_full_set *set)
{
	for (unsigned int n = 1; n <= UPMC_MAX_ROUTED && n <= set->list->nr; n++) {
		struct upmc_route *route = &set->routes[UPMC_MAX_ROUTED - n];

		if (set->list->events[n - 1].class != UPMC_CLASS_HARDWARE)
			return;
		if (set->public.page)
			upmc_route_page(route, set->public.page, n);
		else
			route_call(route, set->sources[UPMC_CLASS_HARDWARE], n);
	}
}

/* Another thread may be looking at a key meanwhile, but it finds no way in either value. */
void upmc_withdraw_routes(struct upmc_full_set *set)
{
	for (unsigned int i = 0; i < UPMC_MAX_ROUTED; i++)
		set->routes[i].key = 0;
}

/* The caller is the thread that opened the set. */
void upmc_enable_inline(struct upmc_full_set *set)
{
	set->cycles = find_cycles(set->list);
	upmc_disable_inline_cycles(&set->public);
	if (!set->fallback)
		enable_page(set);
	if (set->route_key)
		add_routes(set);
}
