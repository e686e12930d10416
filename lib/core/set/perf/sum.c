// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * A thread set across core types. Perf counts a group on one PMU, so this has a group on each and
 * adds them up. The groups are pinned and cover every CPU: whenever the thread runs, one of them
 * counts or says that it could not.
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include <upmc.h>

#include "base/error.h"
#include "events/pmu.h"
#include "set/perf/perf.h"

struct sum_source {
	struct upmc_source source;
	unsigned int nr_groups;
	struct perf_group *groups[UPMC_MAX_CORE_PMUS];
	_Atomic unsigned int changes; /* rises before and after each start, stop and reset */

	/*
	 * What the owner saw at its last read through the kernel, which spares it system calls. As
	 * long as @group has missed no more time, the thread has not run on another core type, and
	 * the other groups still add up to @others.
	 */
	struct {
		const struct perf_group *group;
		unsigned long missed_ns;
		unsigned int changes;
		uint64_t others[UPMC_MAX_EVENTS];
	} last;
};

static struct sum_source *to_sum(struct upmc_source *source)
{
	return (struct sum_source *)source;
}

/* A group that fails does not keep the others from starting, stopping or being reset. */
static int for_each_group(struct upmc_source *source, int (*op)(struct upmc_source *source))
{
	struct sum_source *sum = to_sum(source);
	int err = 0;

	sum->changes++;
	for (unsigned int i = 0; i < sum->nr_groups; i++) {
		int group_err = op(&sum->groups[i]->source);

		if (group_err)
			err = group_err;
	}
	sum->changes++;
	return err;
}

static int sum_start(struct upmc_source *source)
{
	return for_each_group(source, upmc_perf_group_ops.start);
}

static int sum_stop(struct upmc_source *source)
{
	return for_each_group(source, upmc_perf_group_ops.stop);
}

static int sum_reset(struct upmc_source *source)
{
	return for_each_group(source, upmc_perf_group_ops.reset);
}

static void add(uint64_t *sums, const uint64_t *values, unsigned int nr)
{
	for (unsigned int i = 0; i < nr; i++)
		sums[i] += values[i];
}

static unsigned int running_group(const struct sum_source *sum)
{
	for (unsigned int i = 0; i < sum->nr_groups; i++)
		if (sum->groups[i]->nr_pages && sum->groups[i]->pages[0]->index)
			return i;
	return 0;
}

/*
 * The running group is read first. If the thread moves during the other reads, that group then has
 * missed more time than @sum->last says, and so the next read does not rely on that.
 */
static int read_all(struct sum_source *sum, uint64_t *values, bool owner)
{
	unsigned int first = running_group(sum), nr = sum->groups[0]->nr, changes = sum->changes;
	uint64_t others[UPMC_MAX_EVENTS] = { 0 }, part[UPMC_MAX_EVENTS];
	unsigned long missed_ns;
	int err;

	/* After an error, the next read must come here too. */
	if (owner)
		sum->last.group = NULL;
	err = upmc_perf_read_group(sum->groups[first], values, owner, &missed_ns);
	if (err)
		return err;
	for (unsigned int i = 0; i < sum->nr_groups; i++) {
		if (i == first)
			continue;
		err = upmc_perf_read_group(sum->groups[i], part, owner, NULL);
		if (err)
			return err;
		add(others, part, nr);
	}
	add(values, others, nr);
	if (!owner || !sum->groups[first]->nr_pages)
		return 0;

	/*
	 * A signal handler may read the set at any point. The barriers make it find @group NULL for
	 * as long as the rest is half written.
	 */
	sum->last.group = NULL;
	upmc_barrier();
	memcpy(sum->last.others, others, nr * sizeof(*others));
	sum->last.missed_ns = missed_ns;
	sum->last.changes = changes;
	upmc_barrier();
	sum->last.group = sum->groups[first];
	return 0;
}

/* Reads the registers of the group that ran last time. Returns false if that is not enough. */
static bool read_last_group(const struct sum_source *sum, uint64_t *values)
{
	const struct perf_group *group = sum->last.group;

	if (!group || sum->last.changes != sum->changes)
		return false;
	if (!upmc_perf_user_read(group, sum->last.missed_ns, values))
		return false;
	add(values, sum->last.others, group->nr);
	/* A signal handler may have replaced @others, so @group is checked after they are used. */
	upmc_barrier();
	return sum->last.group == group;
}

static int sum_read(struct upmc_source *source, uint64_t *values, bool owner)
{
	struct sum_source *sum = to_sum(source);

	if (owner && read_last_group(sum, values))
		return 0;
	return read_all(sum, values, owner);
}

static void sum_disown(struct upmc_source *source)
{
	for (unsigned int i = 0; i < to_sum(source)->nr_groups; i++)
		upmc_perf_group_ops.disown(&to_sum(source)->groups[i]->source);
}

static void sum_close(struct upmc_source *source)
{
	for (unsigned int i = 0; i < to_sum(source)->nr_groups; i++)
		upmc_perf_group_ops.close(&to_sum(source)->groups[i]->source);
	free(source);
}

static const struct upmc_source_ops sum_ops = {
	.start = sum_start,
	.stop = sum_stop,
	.reset = sum_reset,
	.read = sum_read,
	.disown = sum_disown,
	.close = sum_close,
};

int upmc_perf_open_sum(struct upmc_source **source, struct upmc_request *request)
{
	struct upmc_pmu_info pmus[UPMC_MAX_CORE_PMUS];
	struct perf_place place = { .only_cpu = -1, .per_core_type = true };
	struct upmc_request trial = *request; /* a failure must leave the request as it is */
	struct sum_source *sum;

	place.nr_pmus = upmc_pmu_list(pmus);
	if (!upmc_pmus_cover_all_cpus(pmus, place.nr_pmus))
		return upmc_fail(-EXDEV, "perf has no PMU for some CPUs");
	sum = calloc(1, sizeof(*sum));
	if (!sum)
		return upmc_no_memory();
	sum->source.ops = &sum_ops;
	for (; sum->nr_groups < place.nr_pmus; sum->nr_groups++) {
		int err;

		place.pmu = pmus[sum->nr_groups];
		err = upmc_perf_open_group(&sum->groups[sum->nr_groups], &trial, &place);
		if (err) {
			sum_close(&sum->source);
			return err;
		}
	}
	*source = &sum->source;
	return 0;
}
