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
	return (const unsigned int[]){ config->event_1, config->event_2, config->event_3,
				       config->event_4 }[slot];
}

/* Writes the event list of a configuration. Returns false if the configuration makes no sense. */
static bool spell(char *list, const MON_Perf_Config *config, bool timed)
{
	bool hardware = false, threshold_used = false;
	char *end = list, raw[16];

	for (unsigned int slot = 0; slot < NR_SLOTS; slot++) {
		unsigned int event = event_in(config, slot);
		const char *name = raw, *with_threshold = raw;

		if (event == MON_PERF_EVENT_NONE)
			continue;
		if (event < ARRAY_SIZE(events)) {
			int generic = events[event].generic;

			name = events[event].name;
			with_threshold =
				generic == NO_THRESHOLD ? NULL : upmc_arch_listed_names[generic];
		} else if ((event & ~MAX_RAW_SELECTOR) == MON_PERF_EVENT_RAW(0)) {
			sprintf(raw, "r%x", event & MAX_RAW_SELECTOR);
		} else {
			return false;
		}

		hardware |= event != MON_PERF_EVENT_TIME_BASE;
		if (config->threshold && with_threshold) {
			end += sprintf(end, "cpu/%s," UPMC_ARCH_THRESHOLD_TERMS "/,",
				       with_threshold, config->threshold);
			threshold_used = true;
		} else {
			end += sprintf(end, "%s,", name);
		}
	}
	/* The module times only sets with a counter in them. */
	if (timed && !hardware)
		sprintf(end, "cycles");
	return end > list && config->threshold <= UPMC_ARCH_MAX_THRESHOLD &&
	       (!config->threshold || threshold_used) &&
	       config->rtc_select < ARRAY_SIZE(ticks_per_edge);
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
	if (!config || !spell(list, config, timed))
		return MON_PERF_ERR_INVALID;
	if (state->stats)
		return MON_PERF_ERR_BUSY;

	close_set(state);
	state->config = *config;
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
	for (unsigned int slot = 0; slot < NR_SLOTS && !err; slot++) {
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
	return open_set(control, config, false) ?:
		       close_if_failed(control->state, upmc_start(control->state->set));
}

unsigned int MON_perf_stop(MON_Perf_Control *control, MON_Perf_Stats *stats)
{
	unsigned int status = stats ? check_control(control) : MON_PERF_ERR_INVALID;
	struct upmc_mon_state *state;
	uint64_t values[NR_SLOTS + 1];
	int err;

	if (status)
		return status;
	state = control->state;
	if (!state->set)
		return MON_PERF_ERR_STATE;

	/* Stopped first, so that all four counts end together. */
	err = state->stats ? upmc_collect_cancel(state->set, NULL) : upmc_stop(state->set);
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
	unsigned int status = stats ? open_set(control, config, true) : MON_PERF_ERR_INVALID;
	struct upmc_mon_state *state;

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
