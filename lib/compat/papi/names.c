// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* PAPI's codes for events, and what it tells about them. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <upmc/events.h>

#include "base/locale.h"
#include "papi/group.h"
#include "papi/names.h"
#include "papi/presets.h"
#include "papi/state.h"
#include "papi/status.h"

/* The events that were asked for by name, in the order of their codes. Under the lock. */
static char **natives;
static size_t nr_natives;

const char *upmc_papi_name(int code)
{
	const struct papi_preset *preset = upmc_papi_preset(code);
	size_t index = (unsigned int)code - PAPI_NATIVE_MASK;
	const char *name;

	upmc_papi_lock();
	name = index < nr_natives ? natives[index] : NULL;
	upmc_papi_unlock();
	return preset ? preset->name : name;
}

static int native_code(const char *name, int *code)
{
	size_t i = 0;

	while (i < nr_natives && !upmc_same_name(natives[i], name))
		i++;
	if (i == nr_natives) {
		char **more = reallocarray(natives, i + 1, sizeof(*natives));

		natives = more ?: natives;
		if (!more || !(natives[i] = strdup(name)))
			return upmc_papi_fail(PAPI_ENOMEM);
		nr_natives++;
	}
	*code = PAPI_NATIVE_MASK | (int)i;
	return PAPI_OK;
}

int PAPI_event_name_to_code(const char *name, int *code)
{
	struct upmc_encoding encoding = { .size = sizeof(encoding) };
	int status;

	if (!name || !code)
		return upmc_papi_fail(PAPI_EINVAL);
	if (!upmc_papi_is_ready())
		return upmc_papi_fail(PAPI_ENOINIT);
	if (upmc_papi_preset_code(name)) {
		*code = upmc_papi_preset_code(name);
		return PAPI_OK;
	}
	status = upmc_event_encode(name, &encoding);
	/* That is what PAPI 7 says of a name that none of its components knows. */
	if (status)
		return upmc_papi_fail_as(PAPI_ECMP);
	upmc_papi_lock();
	status = native_code(name, code);
	upmc_papi_unlock();
	return status;
}

static int fail_unknown(int code)
{
	return upmc_papi_fail(code < 0 && !(code & PAPI_NATIVE_MASK) ? PAPI_ENOTPRESET :
								       PAPI_ENOEVNT);
}

int PAPI_event_code_to_name(int code, char *name)
{
	const char *known = upmc_papi_name(code);

	if (!name)
		return upmc_papi_fail(PAPI_EINVAL);
	if (!known)
		return fail_unknown(code);
	snprintf(name, PAPI_MAX_STR_LEN, "%s", known);
	return PAPI_OK;
}

/* Fills @group, for the caller to truncate. Counters that are taken now do not count against an event. */
static int examine(struct papi_group *group, const char *name)
{
	int err = upmc_papi_group_add(group, name) ?: upmc_papi_group_try(group);

	return err == -ENOSPC || err == -EBUSY ? 0 : err;
}

int PAPI_query_event(int code)
{
	const char *name = upmc_papi_name(code);
	struct papi_group group = { 0 };
	int err;

	if (!name)
		return upmc_papi_fail(code >= PAPI_NATIVE_MASK ? PAPI_ENOCMP : PAPI_ENOEVNT);
	err = upmc_papi_is_ready() ? examine(&group, name) : -ENODATA;
	upmc_papi_group_truncate(&group, 0);
	return err ? upmc_papi_fail_for(err) : PAPI_OK;
}

int PAPI_query_named_event(const char *name)
{
	int code = 0;

	return PAPI_event_name_to_code(name, &code) ?: PAPI_query_event(code);
}

static void describe_terms(PAPI_event_info_t *info, const struct papi_group *group)
{
	bool adds = true, subtracts = group->factors[0][0] == 1;
	size_t used = snprintf(info->postfix, sizeof(info->postfix), "0|");

	for (unsigned int i = 0; i < group->nr_events && i < PAPI_MAX_INFO_TERMS; i++) {
		int factor = group->factors[0][i], code = 0;

		adds &= factor == 1;
		subtracts &= !i || factor == -1;
		PAPI_event_name_to_code(group->events[i], &code);
		info->code[info->count] = code;
		snprintf(info->name[info->count++], sizeof(*info->name), "%s", group->events[i]);
		used += snprintf(info->postfix + used, sizeof(info->postfix) - used, "N%u|%d|*|%s|",
				 i, abs(factor), factor < 0 ? "-" : "+");
	}
	snprintf(info->derived, sizeof(info->derived), "%s",
		 !group->derived	      ? "NOT_DERIVED" :
		 adds			      ? "DERIVED_ADD" :
		 subtracts && info->count > 1 ? "DERIVED_SUB" :
						"DERIVED_POSTFIX");
	if (adds || (subtracts && info->count > 1))
		*info->postfix = '\0';
}

int PAPI_get_event_info(int code, PAPI_event_info_t *info)
{
	const struct papi_preset *preset = upmc_papi_preset(code);
	struct upmc_encoding encoding = { .size = sizeof(encoding) };
	const char *name = upmc_papi_name(code), *description = encoding.resolved;
	struct papi_group group = { 0 };

	if (!info)
		return upmc_papi_fail(PAPI_EINVAL);
	if (!name)
		return upmc_papi_fail(code & PAPI_NATIVE_MASK && code > 0 ? PAPI_ENOEVNT :
									    PAPI_ENOTPRESET);
	*info = (PAPI_event_info_t){ .event_code = code };
	if (preset) {
		description = preset->description;
		if (!examine(&group, name))
			describe_terms(info, &group);
		upmc_papi_group_truncate(&group, 0);
	} else {
		upmc_event_encode(name, &encoding);
	}
	snprintf(info->symbol, sizeof(info->symbol), "%s", name);
	snprintf(info->short_descr, sizeof(info->short_descr), "%.63s", description);
	snprintf(info->long_descr, sizeof(info->long_descr), "%s", description);
	return PAPI_OK;
}
