// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * A thread set across core types. Perf counts a group on one PMU, so this has a group on each and
 * adds them up. The groups are pinned and cover every CPU: whenever the thread runs, one of them
 * counts or says that it could not. Only Arm has such sets, and there it is not safe to read the
 * registers of a group that some CPUs cannot run, so each read goes through the kernel.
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

	for (unsigned int i = 0; i < sum->nr_groups; i++) {
		int group_err = op(&sum->groups[i]->source);

		if (group_err)
			err = group_err;
	}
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

static int sum_read(struct upmc_source *source, uint64_t *values, bool owner)
{
	struct sum_source *sum = to_sum(source);
	uint64_t totals[UPMC_MAX_EVENTS] = { 0 }, part[UPMC_MAX_EVENTS];
	unsigned int nr = sum->groups[0]->nr;

	for (unsigned int i = 0; i < sum->nr_groups; i++) {
		int err = upmc_perf_group_ops.read(&sum->groups[i]->source, part, owner);

		if (err)
			return err;
		for (unsigned int event = 0; event < nr; event++)
			totals[event] += part[event];
	}
	memcpy(values, totals, nr * sizeof(*values));
	return 0;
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
