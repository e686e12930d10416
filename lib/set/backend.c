// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Chooses between the module and perf for a set's hardware events. */
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "set/error.h"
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
		if (length == strlen(names[id]) && !strncasecmp(text, names[id], length))
			return id;
	return upmc_fail(-EINVAL, "UPMC_BACKEND is \"%.*s\"; set it to module, perf or auto",
			 (int)length, text);
}

static int note_fallback(struct upmc_full_set *set, const char *reason)
{
	set->fallback = strdup(reason);
	return set->fallback ? 0 : upmc_no_memory();
}

int upmc_backend_open(struct upmc_full_set *set, const struct upmc_request *request)
{
	struct upmc_source **source = &set->sources[UPMC_CLASS_HARDWARE];
	int backend = (int)set->opts.backend ?: backend_from_environment();
	enum upmc_refusal refusal;
	int err, perf_err;

	if (backend < 0)
		return backend;
	if (!request->nr)
		return note_fallback(set, "the set has no hardware event");
	if (backend == UPMC_BACKEND_PERF)
		return note_fallback(set, "the perf back end was asked for") ?:
			       upmc_perf_open(source, request);

	err = upmc_module_open(source, request, &refusal);
	/* Perf would take an event that the CPU lacks, and count zero. */
	if (!err || backend == UPMC_BACKEND_MODULE || refusal == UPMC_REFUSAL_ABSENT)
		return err;

	perf_err = note_fallback(set, upmc_errmsg()) ?: upmc_perf_open(source, request);
	if (!perf_err || !set->fallback)
		return perf_err;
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
