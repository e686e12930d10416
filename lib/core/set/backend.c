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

static int backend_from_environment(void)
{
	static const char *const names[] = {
		[UPMC_BACKEND_AUTO] = "auto",
		[UPMC_BACKEND_MODULE] = "module",
		[UPMC_BACKEND_PERF] = "perf",
	};
	const char *text = getenv("UPMC_BACKEND") ?: "";
	size_t length;
	int id;

	while (isspace((unsigned char)*text))
		text++;
	for (length = strlen(text); length && isspace((unsigned char)text[length - 1]);)
		length--;
	if (!length)
		return UPMC_BACKEND_AUTO;
	for (id = UPMC_BACKEND_AUTO; id <= UPMC_BACKEND_PERF; id++)
		if (length == strlen(names[id]) && upmc_same_start(text, names[id], length))
			return id;
	return upmc_fail(-EINVAL, "UPMC_BACKEND is \"%.*s\"; set it to module, perf or auto",
			 (int)length, text);
}

static int note_fallback(struct upmc_full_set *set, const char *reason)
{
	set->fallback = strdup(reason);
	return set->fallback ? 0 : upmc_no_memory();
}

/* Whether a perf group for @request could run beside a module set that we know of. */
static bool has_company(const struct upmc_request *request)
{
	struct upmc_abi_info info = { .size = sizeof(info) };

	if (request->cpu < 0 && upmc_thread_has_module_set())
		return true;
	return !upmc_module_info(&info) &&
	       (info.cpu_counters || (request->cpu >= 0 && info.thread_counters));
}

/* Fails if a group of this size would take a set's counter. A module set of that size tells. */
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
	if (!err)
		source->ops->close(source);
	return err == -ENOSPC ? upmc_fail_shortage(request, trial.nr_free) : 0;
}

static bool pmu_is_writable(void)
{
	struct upmc_abi_info info = { .size = sizeof(info) };

	return UPMC_ARCH_HAS_OPEN_CYCLES && !upmc_module_info(&info) &&
	       info.flags & UPMC_INFO_WRITABLE;
}

static int open_with_perf(struct upmc_source **source, struct upmc_request *request)
{
	int err = UPMC_ARCH_PERF_DISPLACES_SETS && has_company(request) ? check_room(request) : 0;

	if (request->cpu >= 0 && pmu_is_writable())
		return upmc_fail_writable();
	return err ?: upmc_perf_open(source, request);
}

int upmc_backend_open(struct upmc_full_set *set, struct upmc_request *request)
{
	struct upmc_source **source = &set->sources[UPMC_CLASS_HARDWARE];
	int backend = (int)set->opts.backend ?: backend_from_environment();
	enum upmc_refusal refusal;
	int err, perf_err;

	if (backend < 0)
		return backend;
	if (!request->nr)
		return note_fallback(set, "the set has no hardware event");
	if (request->family)
		return note_fallback(set, "only perf follows threads and children") ?:
			       open_with_perf(source, request);
	if (backend == UPMC_BACKEND_PERF)
		return note_fallback(set, "the perf back end was asked for") ?:
			       open_with_perf(source, request);

	err = upmc_module_open(source, request, &refusal);
	/* Perf would take an event that the CPU lacks, and count zero. */
	if (!err || backend == UPMC_BACKEND_MODULE || refusal == UPMC_REFUSAL_ABSENT)
		return err;

	request->yields = refusal == UPMC_REFUSAL_OWN_EVENTS;
	perf_err = note_fallback(set, upmc_errmsg()) ?: open_with_perf(source, request);
	if (!perf_err || !set->fallback)
		return perf_err;
	/* Perf may have more counters to offer, and the message has the larger number. */
	if (err == -ENOSPC && perf_err == -ENOSPC)
		return err;
	/* A module that has weighed the request knows best what stands in its way. */
	if (refusal && refusal != UPMC_REFUSAL_SELECTOR)
		return upmc_fail(err, "%s", set->fallback);
	/* Without a PMU, there is no point in getting the module to work. */
	if (perf_err == -ENODEV && err == -ENODEV)
		return perf_err;
	return upmc_fail(perf_err, "%s (perf was tried because %s)", upmc_errmsg(), set->fallback);
}

const char *upmc_backend(const struct upmc_set *set)
{
	return upmc_full(set)->fallback ? "perf" : "module";
}

const char *upmc_fallback_reason(const struct upmc_set *set)
{
	return upmc_full(set)->fallback;
}
