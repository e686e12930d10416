// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Works out a set's routes, which <upmc/route.h> describes. */
#include "set/set.h"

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
void upmc_add_routes(struct upmc_full_set *set)
{
	if (!set->route_key)
		return;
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
