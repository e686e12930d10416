// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* MON_perf: each start or collection opens a set, and its end closes it. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include <MON/MON_perf.h>
#include <upmc/collect.h>

#include "arch/arch.h"

#define MAGIC 0x4d4f4e70U
#define NR_SLOTS 4
#define MAX_RAW_SELECTOR 0xffffffU
#define LIST_SIZE 512

#define NO_THRESHOLD (-1)

static const struct {
	const char *name;
	int generic; /* the enum upmc_generic that takes a threshold in its place */
} events[] = {
	[MON_PERF_EVENT_CYCLES] = { "cycles", NO_THRESHOLD },
	[MON_PERF_EVENT_INSTRUCTIONS] = { "instructions", UPMC_GENERIC_INSTRUCTIONS },
	[MON_PERF_EVENT_TIME_BASE] = { "ticks", NO_THRESHOLD },
	[MON_PERF_EVENT_BRANCHES] = { "branches", UPMC_GENERIC_BRANCHES },
	[MON_PERF_EVENT_BRANCH_MISSES] = { "branch-misses", UPMC_GENERIC_BRANCH_MISSES },
	[MON_PERF_EVENT_CACHE_REFERENCES] = { "cache-references", UPMC_GENERIC_CACHE_REFERENCES },
	[MON_PERF_EVENT_CACHE_MISSES] = { "cache-misses", UPMC_GENERIC_CACHE_MISSES },
};

static const unsigned int ticks_per_edge[] = { 2, 512, 8192, 131072 };

struct upmc_mon_state {
	struct upmc_set *set; /* NULL when nothing counts */
	MON_Perf_Config config;
	MON_Perf_Stats *stats; /* not NULL during a collection */
	MON_Perf_Cb cb;
	void *cb_parm;
};

static unsigned int to_status(int err)
{
	switch (err) {
	case 0:
		return MON_PERF_OK;
	case -ERANGE:
		return MON_PERF_ERR_INVALID;
	case -ECHILD:
		return MON_PERF_ERR_STATE;
	case -EAGAIN:
	case -EBUSY:
	case -ENOSPC:
		return MON_PERF_ERR_BUSY;
	case -EINVAL: /* of a well-formed list: the PMU refuses a selector or a threshold */
	case -ENODEV:
	case -ENOENT:
	case -EOPNOTSUPP:
	case -EXDEV:
		return MON_PERF_ERR_UNSUPPORTED;
	case -EACCES:
	case -EPERM:
		return MON_PERF_ERR_DENIED;
	case -ESTALE:
		return MON_PERF_ERR_LOST;
	default:
		return MON_PERF_ERR_SYSTEM;
	}
}

static unsigned int check_control(const MON_Perf_Control *control)
{
	if (!control)
		return MON_PERF_ERR_INVALID;
	return control->magic == MAGIC ? MON_PERF_OK : MON_PERF_ERR_STATE;
}

static unsigned int event_in(const MON_Perf_Config *config, unsigned int slot)
{
	const unsigned int slots[NR_SLOTS] = { config->event_1, config->event_2, config->event_3,
					       config->event_4 };

	return slots[slot];
}

static bool is_raw(unsigned int event)
{
	return (event & ~MAX_RAW_SELECTOR) == MON_PERF_EVENT_RAW(0);
}

static bool takes_threshold(unsigned int event)
{
	if (is_raw(event))
		return true;
	return events[event].generic != NO_THRESHOLD &&
	       upmc_arch_listed_names[events[event].generic];
}

static bool makes_sense(const MON_Perf_Config *config)
{
	bool has_event = false, threshold_applies = false;

	if (config->threshold > UPMC_ARCH_MAX_THRESHOLD ||
	    config->rtc_select >= ARRAY_SIZE(ticks_per_edge))
		return false;
	for (unsigned int slot = 0; slot < NR_SLOTS; slot++) {
		unsigned int event = event_in(config, slot);

		if (event == MON_PERF_EVENT_NONE)
			continue;
		if (event >= ARRAY_SIZE(events) && !is_raw(event))
			return false;
		has_event = true;
		if (takes_threshold(event))
			threshold_applies = true;
	}
	return has_event && (!config->threshold || threshold_applies);
}

/* Writes an event and a comma, and returns the end of that. */
static char *spell_event(char *end, unsigned int event, unsigned int threshold)
{
	bool with_threshold = threshold && takes_threshold(event);
	char raw[16];
	const char *name = raw;

	if (is_raw(event))
		sprintf(raw, "r%x", event & MAX_RAW_SELECTOR);
	else if (with_threshold)
		name = upmc_arch_listed_names[events[event].generic];
	else
		name = events[event].name;

	if (with_threshold)
		return end +
		       sprintf(end, "cpu/%s," UPMC_ARCH_THRESHOLD_TERMS "/,", name, threshold);
	return end + sprintf(end, "%s,", name);
}

/* Writes the event list of a configuration that makes sense. */
static void spell(char *list, const MON_Perf_Config *config, bool timed)
{
	bool hardware = false;
	char *end = list;

	for (unsigned int slot = 0; slot < NR_SLOTS; slot++) {
		unsigned int event = event_in(config, slot);

		if (event == MON_PERF_EVENT_NONE)
			continue;
		if (event != MON_PERF_EVENT_TIME_BASE)
			hardware = true;
		end = spell_event(end, event, config->threshold);
	}
	/* The module times only sets with a counter in them. */
	if (timed && !hardware)
		sprintf(end, "cycles");
}

static void close_set(struct upmc_mon_state *state)
{
	upmc_close(state->set);
	state->set = NULL;
	state->stats = NULL;
}

/* The set comes back stopped. */
static unsigned int open_set(MON_Perf_Control *control, const MON_Perf_Config *config, bool timed)
{
	const struct upmc_opts opts = { .size = sizeof(opts), .flags = UPMC_STOPPED };
	unsigned int status = check_control(control);
	struct upmc_mon_state *state;
	char list[LIST_SIZE];

	if (status)
		return status;
	state = control->state;
	if (!config || !makes_sense(config))
		return MON_PERF_ERR_INVALID;
	if (state->stats)
		return MON_PERF_ERR_BUSY;

	close_set(state);
	state->config = *config;
	spell(list, config, timed);
	return to_status(upmc_open(&state->set, list, &opts));
}

static unsigned int close_if_failed(struct upmc_mon_state *state, int err)
{
	if (err)
		close_set(state);
	return to_status(err);
}

static void report(MON_Perf_Stats *stats, const MON_Perf_Config *config, const uint64_t *values,
		   int err)
{
	unsigned long long *counts[] = { &stats->count_1, &stats->count_2, &stats->count_3,
					 &stats->count_4 };

	*stats = (MON_Perf_Stats){ .config = *config, .status = to_status(err) };
	if (err)
		return;
	for (unsigned int slot = 0; slot < NR_SLOTS; slot++) {
		if (event_in(config, slot) != MON_PERF_EVENT_NONE)
			*counts[slot] = *values++;
		if (event_in(config, slot) == MON_PERF_EVENT_TIME_BASE)
			*counts[slot] /= ticks_per_edge[config->rtc_select];
	}
}

unsigned int MON_perf_init(MON_Perf_Control *control)
{
	if (!control)
		return MON_PERF_ERR_INVALID;
	control->state = calloc(1, sizeof(*control->state));
	control->magic = control->state ? MAGIC : 0;
	return control->state ? MON_PERF_OK : MON_PERF_ERR_SYSTEM;
}

unsigned int MON_perf_shutdown(MON_Perf_Control *control)
{
	unsigned int status = check_control(control);

	if (status)
		return status;
	close_set(control->state);
	free(control->state);
	*control = (MON_Perf_Control){ 0 };
	return MON_PERF_OK;
}

unsigned int MON_perf_start(MON_Perf_Control *control, const MON_Perf_Config *config)
{
	unsigned int status = open_set(control, config, false);

	if (status)
		return status;
	return close_if_failed(control->state, upmc_start(control->state->set));
}

unsigned int MON_perf_stop(MON_Perf_Control *control, MON_Perf_Stats *stats)
{
	unsigned int status = check_control(control);
	struct upmc_mon_state *state;
	uint64_t values[NR_SLOTS + 1];
	int err;

	if (!stats)
		return MON_PERF_ERR_INVALID;
	if (status)
		return status;
	state = control->state;
	if (!state->set)
		return MON_PERF_ERR_STATE;

	/* Stopped first, so that all four counts end together. */
	if (state->stats)
		err = upmc_collect_cancel(state->set, NULL);
	else
		err = upmc_stop(state->set);
	if (!err)
		err = upmc_read(state->set, values, upmc_num_events(state->set));
	report(stats, &state->config, values, err);
	close_set(state);
	return stats->status;
}

static void collected(const struct upmc_collection *result, void *arg)
{
	struct upmc_mon_state *state = arg;

	report(state->stats, &state->config, result->values, result->error);
}

unsigned int MON_perf_collect(MON_Perf_Control *control, const MON_Perf_Config *config,
			      unsigned int time_us, MON_Perf_Stats *stats, MON_Perf_Cb cb,
			      void *cb_parm)
{
	struct upmc_mon_state *state;
	unsigned int status;

	if (!stats)
		return MON_PERF_ERR_INVALID;
	status = open_set(control, config, true);
	if (status)
		return status;
	state = control->state;
	state->stats = stats;
	state->cb = cb;
	state->cb_parm = cb_parm;
	return close_if_failed(state, upmc_collect(state->set, time_us, collected, state));
}

unsigned int MON_perf_poll(MON_Perf_Control *control)
{
	unsigned int status = check_control(control);
	struct upmc_mon_state *state;
	int ret;

	if (status || !control->state->stats)
		return status;
	state = control->state;
	ret = upmc_collect_poll(state->set);
	if (ret <= 0)
		return close_if_failed(state, ret);

	/* The callback comes last: it may collect again, or shut down. */
	status = state->stats->status;
	close_set(state);
	if (state->cb)
		state->cb(state->cb_parm);
	return status;
}
