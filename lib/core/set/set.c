// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Opens, controls and closes a set, by way of its sources. */
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/macros.h"
#include "base/shield.h"
#include "base/sized.h"
#include "set/set.h"

#define INHERITING (UPMC_PROCESS | UPMC_INHERIT | UPMC_COMMANDS)
#define KNOWN_FLAGS (UPMC_CPU | UPMC_KERNEL | UPMC_NO_USER | UPMC_STOPPED | INHERITING)

/* Each of these flags replaces the calling thread as what is counted. */
static bool has_conflicting_targets(const struct upmc_opts *opts)
{
	uint32_t targets = opts->flags & (UPMC_CPU | INHERITING);

	if (targets & (targets - 1))
		return true;
	return targets & INHERITING && opts->backend == UPMC_BACKEND_MODULE;
}

static int copy_opts(struct upmc_opts *opts, const struct upmc_opts *given)
{
	size_t first_size = upmc_size_through(struct upmc_opts, backend);
	int err;

	if (given && given->size && given->size < first_size)
		return upmc_fail(-EINVAL, "opts.size is %u; set it to sizeof(opts)", given->size);
	err = upmc_sized_in(opts, sizeof(*opts), given, first_size);
	if (err)
		return err;
	if (opts->flags & ~KNOWN_FLAGS)
		return upmc_fail(-EINVAL, "opts.flags has the unknown bits %#x",
				 opts->flags & ~KNOWN_FLAGS);
	if (opts->backend > UPMC_BACKEND_PERF)
		return upmc_fail(-EINVAL, "opts.backend is %u, which is no back end",
				 opts->backend);
	if ((opts->flags & (UPMC_NO_USER | UPMC_KERNEL)) == UPMC_NO_USER)
		return upmc_fail(-EINVAL, "UPMC_NO_USER without UPMC_KERNEL would count nothing");
	if (has_conflicting_targets(opts))
		return upmc_fail(
			-EINVAL,
			"UPMC_PROCESS, UPMC_INHERIT and UPMC_COMMANDS go with neither each other, UPMC_CPU nor the module");
	if (opts->flags & UPMC_COMMANDS && opts->flags & UPMC_STOPPED)
		return upmc_fail(-EINVAL, "a set of UPMC_COMMANDS cannot be stopped");
	if (opts->cpu && !(opts->flags & UPMC_CPU))
		return upmc_fail(-EINVAL, "opts.cpu is set, but opts.flags lacks UPMC_CPU");
	if (opts->cpu > INT_MAX)
		return upmc_fail(-ENXIO, "CPU %u does not exist", opts->cpu);
	return 0;
}

static int open_source(struct upmc_full_set *set, enum upmc_event_class class)
{
	struct upmc_request request;
	unsigned int i;

	/* An initialiser would also zero the array of events, at a cost to each open. */
	request.cpu = set->opts.flags & UPMC_CPU ? (int)set->opts.cpu : -1;
	request.inherit = set->opts.flags & INHERITING;
	request.nr = 0;
	request.spare_own_events = false;
	request.nr_free = 0;
	for (i = 0; i < set->list->nr; i++)
		if (set->list->events[i].class == class)
			request.events[request.nr++] = &set->list->events[i];

	if (class == UPMC_CLASS_HARDWARE)
		return upmc_backend_open(set, &request);
	if (!request.nr)
		return 0;
	if (class == UPMC_CLASS_SOFTWARE)
		return upmc_perf_open(&set->sources[class], &request);
	return upmc_ticks_open(&set->sources[class], &request);
}

static void free_set(struct upmc_full_set *set)
{
	unsigned int i;

	for (i = 0; i < UPMC_NR_CLASSES; i++)
		if (set->sources[i])
			set->sources[i]->ops->close(set->sources[i]);
	upmc_event_list_free(set->list);
	free(set->collector);
	free(set->fallback);
	free(set);
}

static struct upmc_source *find_only_source(const struct upmc_full_set *set)
{
	struct upmc_source *first = set->sources[set->list->events[0].class];

	for (unsigned int i = 0; i < UPMC_NR_CLASSES; i++)
		if (set->sources[i] && set->sources[i] != first)
			return NULL;
	return first;
}

static int fill_set(struct upmc_full_set *set, const char *events, const struct upmc_opts *opts)
{
	uint32_t levels = 0;
	int err;

	err = copy_opts(&set->opts, opts);
	if (err)
		return err;
	if (!(set->opts.flags & UPMC_NO_USER))
		levels |= UPMC_EVENT_USER;
	if (set->opts.flags & UPMC_KERNEL)
		levels |= UPMC_EVENT_KERNEL;
	err = upmc_event_list_parse(&set->list, events, levels);
	if (err)
		return err;
	for (unsigned int i = 0; i < UPMC_NR_CLASSES; i++) {
		err = open_source(set, i);
		if (err)
			return err;
	}
	set->only_source = find_only_source(set);
	return upmc_owner_add(set);
}

static int create_set(struct upmc_full_set **result, const char *events,
		      const struct upmc_opts *opts)
{
	struct upmc_full_set *set;
	int err;

	set = calloc(1, sizeof(*set));
	if (!set)
		return upmc_no_memory();
	err = fill_set(set, events, opts);
	if (err) {
		free_set(set);
		return err;
	}
	*result = set;
	return 0;
}

int upmc_open(struct upmc_set **set, const char *events, const struct upmc_opts *opts)
{
	struct upmc_full_set *full;
	int err;

	if (!set)
		return upmc_fail(-EINVAL, "upmc_open() needs somewhere to store the set");
	*set = NULL;
	upmc_errmsg_reserve();
	upmc_shield();
	err = create_set(&full, events, opts);
	upmc_unshield();
	if (err)
		return err;

	upmc_enable_inline(full);
	upmc_add_routes(full);
	upmc_epoch_begin(&full->public);
	*set = &full->public;
	if (full->opts.flags & UPMC_STOPPED)
		return 0;
	/* The start comes last, so that the set counts next to none of its own opening. */
	err = upmc_start(*set);
	if (err) {
		upmc_close(*set);
		*set = NULL;
	}
	return err;
}

void upmc_close(struct upmc_set *set)
{
	if (!set)
		return;
	upmc_shield();
	upmc_owner_remove(upmc_full(set));
	free_set(upmc_full(set));
	upmc_unshield();
}

int upmc_check_idle(const struct upmc_full_set *set)
{
	if (set->forked)
		return upmc_fail_forked();
	if (set->collecting)
		return upmc_fail(-EBUSY,
				 "a timed collection is under way; poll or cancel it first");
	return 0;
}

/* The hardware events start last and stop first, so that they do not count the other sources. */
static __attribute__((noinline)) int start_all(const struct upmc_full_set *set)
{
	int err;

	err = upmc_check_idle(set);
	if (err)
		return err;
	for (int i = 0; i < UPMC_NR_CLASSES; i++) {
		struct upmc_source *source = set->sources[i];

		if (!source)
			continue;
		err = source->ops->start(source);
		if (err)
			return err;
	}
	return 0;
}

static __attribute__((noinline)) int stop_all(const struct upmc_full_set *set)
{
	int err;

	err = upmc_check_idle(set);
	if (err)
		return err;
	for (int i = UPMC_NR_CLASSES - 1; i >= 0; i--) {
		struct upmc_source *source = set->sources[i];

		if (!source)
			continue;
		err = source->ops->stop(source);
		if (err)
			return err;
	}
	return 0;
}

static int reset_all(const struct upmc_full_set *set)
{
	int err;

	for (int i = 0; i < UPMC_NR_CLASSES; i++) {
		struct upmc_source *source = set->sources[i];

		if (!source)
			continue;
		err = source->ops->reset(source);
		if (err)
			return err;
	}
	return 0;
}

/*
 * A set counts some of the instructions that start and stop it. So the usual set, which is idle and
 * has one source, goes straight to that source.
 */
static bool has_short_cut(const struct upmc_full_set *set)
{
	return likely(!set->forked && !set->collecting && set->only_source);
}

int upmc_start(struct upmc_set *set)
{
	const struct upmc_full_set *full = upmc_full(set);

	if (has_short_cut(full))
		return full->only_source->ops->start(full->only_source);
	return start_all(full);
}

int upmc_stop(struct upmc_set *set)
{
	const struct upmc_full_set *full = upmc_full(set);

	if (has_short_cut(full))
		return full->only_source->ops->stop(full->only_source);
	return stop_all(full);
}

int upmc_reset(struct upmc_set *set)
{
	int err;

	err = upmc_check_idle(upmc_full(set));
	if (err)
		return err;
	upmc_epoch_end(set);
	err = reset_all(upmc_full(set));
	upmc_epoch_begin(set);
	return err;
}

unsigned int upmc_num_events(const struct upmc_set *set)
{
	return upmc_full(set)->list->nr;
}

const char *upmc_event_name(const struct upmc_set *set, unsigned int i)
{
	return i < upmc_num_events(set) ? upmc_full(set)->list->events[i].name : NULL;
}

const char *upmc_event_resolved(const struct upmc_set *set, unsigned int i)
{
	return i < upmc_num_events(set) ? upmc_full(set)->list->events[i].resolved : NULL;
}
