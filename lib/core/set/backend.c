// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Chooses between the module and perf for a set's hardware events. */
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include <upmc/module.h>

#include "arch/arch.h"
#include "base/error.h"
#include "base/locale.h"
#include "set/module.h"
#include "set/set.h"

static int backend_from_environment(uint32_t *backend)
{
	static const char *const names[] = {
		[UPMC_BACKEND_AUTO] = "auto",
		[UPMC_BACKEND_MODULE] = "module",
		[UPMC_BACKEND_PERF] = "perf",
	};
	const char *text = getenv("UPMC_BACKEND") ?: "";
	size_t length;

	while (isspace((unsigned char)*text))
		text++;
	length = strlen(text);
	while (length && isspace((unsigned char)text[length - 1]))
		length--;

	*backend = UPMC_BACKEND_AUTO;
	if (!length)
		return 0;
	for (uint32_t id = 0; id < ARRAY_SIZE(names); id++) {
		if (length == strlen(names[id]) && upmc_same_start(text, names[id], length)) {
			*backend = id;
			return 0;
		}
	}
	return upmc_fail(-EINVAL, "UPMC_BACKEND is \"%.*s\"; set it to module, perf or auto",
			 (int)length, text);
}

/* Whether a perf group for @request could run beside a module set that we know of. */
static bool may_meet_module_set(const struct upmc_request *request)
{
	struct upmc_abi_info info = { .size = sizeof(info) };

	if (request->cpu < 0 && upmc_thread_has_module_set())
		return true;
	if (upmc_module_info(&info))
		return false;
	return info.cpu_counters || (request->cpu >= 0 && info.thread_counters);
}

/*
 * Fails if a perf group for @request would take a module set's counter. To find out, it asks the
 * module for a set of as many events, which needs as many free counters.
 */
static int check_room(struct upmc_request *request)
{
	static const struct upmc_event cycles = {
		.name = "cycles",
		.abi = { .config = UPMC_GENERIC_CYCLES, .flags = UPMC_EVENT_USER },
	};
	struct upmc_request trial = *request;
	struct upmc_source *source;
	enum upmc_refusal refusal;
	int err;

	for (unsigned int i = 0; i < trial.nr; i++)
		trial.events[i] = &cycles;
	err = upmc_module_open(&source, &trial, &refusal);
	if (err == -ENOSPC)
		return upmc_fail_shortage(request, trial.nr_free);
	if (!err)
		source->ops->close(source);
	return 0;
}

static bool pmu_is_writable(void)
{
	struct upmc_abi_info info = { .size = sizeof(info) };

	if (!UPMC_ARCH_HAS_OPEN_CYCLES)
		return false;
	if (upmc_module_info(&info))
		return false;
	return info.flags & UPMC_INFO_WRITABLE;
}

/* @reason says why the module does not serve the set. */
static int open_with_perf(struct upmc_full_set *set, struct upmc_request *request,
			  const char *reason)
{
	int err;

	set->fallback = strdup(reason);
	if (!set->fallback)
		return upmc_no_memory();
	if (!request->nr)
		return 0;
	if (request->cpu >= 0 && pmu_is_writable())
		return upmc_fail_writable();
	if (UPMC_ARCH_PERF_DISPLACES_SETS && may_meet_module_set(request)) {
		err = check_room(request);
		if (err)
			return err;
	}
	return upmc_perf_open(&set->sources[UPMC_CLASS_HARDWARE], request);
}

/* Tries perf after the module has failed. If perf fails too, this picks the more helpful error. */
static int fall_back(struct upmc_full_set *set, struct upmc_request *request, int module_err,
		     enum upmc_refusal refusal)
{
	int err;

	request->spare_own_events = refusal == UPMC_REFUSAL_OWN_EVENTS;
	err = open_with_perf(set, request, upmc_errmsg());
	if (!err || !set->fallback)
		return err;
	/* Perf's message already has the larger of the two numbers of free counters. */
	if (err == -ENOSPC && module_err == -ENOSPC)
		return err;
	/* A module that has weighed the request knows best what stands in its way. */
	if (refusal && refusal != UPMC_REFUSAL_SELECTOR)
		return upmc_fail(module_err, "%s", set->fallback);
	/* Without a PMU, there is no point in getting the module to work. */
	if (err == -ENODEV && module_err == -ENODEV)
		return err;
	return upmc_fail(err, "%s (perf was tried because %s)", upmc_errmsg(), set->fallback);
}

int upmc_backend_open(struct upmc_full_set *set, struct upmc_request *request)
{
	uint32_t backend = set->opts.backend;
	enum upmc_refusal refusal;
	int err;

	if (backend == UPMC_BACKEND_AUTO) {
		err = backend_from_environment(&backend);
		if (err)
			return err;
	}
	if (!request->nr)
		return open_with_perf(set, request, "the set has no hardware event");
	if (request->inherit)
		return open_with_perf(set, request, "only perf follows threads and children");
	if (backend == UPMC_BACKEND_PERF)
		return open_with_perf(set, request, "the perf back end was asked for");

	err = upmc_module_open(&set->sources[UPMC_CLASS_HARDWARE], request, &refusal);
	if (!err || backend == UPMC_BACKEND_MODULE)
		return err;
	/* Perf would accept an event that the CPU lacks, and count zero. */
	if (refusal == UPMC_REFUSAL_ABSENT)
		return err;
	return fall_back(set, request, err, refusal);
}

const char *upmc_backend(const struct upmc_set *set)
{
	return upmc_full(set)->fallback ? "perf" : "module";
}

const char *upmc_fallback_reason(const struct upmc_set *set)
{
	return upmc_full(set)->fallback;
}
