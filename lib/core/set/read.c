// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The reads that the inline code leaves to the library. */
#include <errno.h>
#include <sys/resource.h>

#include "base/error.h"
#include "set/set.h"

/* Puts one source's totals where the first @n events of the set have them. */
static void scatter(const struct upmc_full_set *set, enum upmc_event_class which,
		    const uint64_t *totals, uint64_t *values, unsigned int n)
{
	unsigned int i;

	for (i = 0; i < n; i++)
		if (set->list->events[i].class == which)
			values[i] = *totals++;
}

/* If this were inlined, its large stack frame would slow down the quick read. */
static __attribute__((noinline)) int read_sources(const struct upmc_full_set *full,
						  uint64_t *values, unsigned int n)
{
	uint64_t totals[UPMC_MAX_EVENTS];
	unsigned int i, wanted = 0; /* a bit for each class among the first @n events */
	int which, err;

	if (full->forked)
		return upmc_fail_forked();
	if (n > full->list->nr)
		return upmc_fail(-EINVAL, "cannot read %u events from a set of %u", n,
				 full->list->nr);

	for (i = 0; i < n; i++)
		wanted |= 1U << full->list->events[i].class;
	if (full->collecting && wanted & 1U << UPMC_CLASS_TICKS)
		return upmc_collect_read(full, values, n);
	/* The hardware events come first, so that they do not count the other reads. */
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

int upmc_read_slow(struct upmc_set *set, uint64_t *values, unsigned int n)
{
	/* A caller whose number of events is no constant has not looked at the route. */
	if (n - 1 < UPMC_MAX_ROUTED && upmc_route(set, n)->key == upmc_route_key(UPMC_WAY_CALL))
		return upmc_read_by_call(set, values, n);
	return read_sources(upmc_full(set), values, n);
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

	if (set->page && !upmc_full(set)->forked)
		return *(const volatile __u32 *)&set->page->switches;
	if (getrusage(RUSAGE_THREAD, &usage))
		return 0;
	return usage.ru_nvcsw + usage.ru_nivcsw;
}
