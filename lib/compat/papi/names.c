// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* PAPI's codes for events, and what it tells about them. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include <upmc/events.h>

#include "base/locale.h"
#include "papi/group.h"
#include "papi/names.h"
#include "papi/place.h"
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

	if (preset)
		return preset->name;
	upmc_papi_lock();
	name = index < nr_natives ? natives[index] : NULL;
	upmc_papi_unlock();
	return name;
}

static int find_or_add(const char *name, int *code)
{
	size_t i = 0;

	while (i < nr_natives && !upmc_same_name(natives[i], name))
		i++;
	if (i == nr_natives) {
		char **more = reallocarray(natives, i + 1, sizeof(*natives));

		if (!more)
			return upmc_papi_fail(PAPI_ENOMEM);
		natives = more;
		natives[i] = strdup(name);
		if (!natives[i])
			return upmc_papi_fail(PAPI_ENOMEM);
		nr_natives++;
	}
	*code = PAPI_NATIVE_MASK | (int)i;
	return PAPI_OK;
}

int upmc_papi_native_code(const char *name, int *code)
{
	int status;

	upmc_papi_lock();
	status = find_or_add(name, code);
	upmc_papi_unlock();
	return status;
}

int PAPI_event_name_to_code(const char *name, int *code)
{
	struct upmc_encoding encoding = { .size = sizeof(encoding) };
	int preset;

	if (!name || !code)
		return upmc_papi_fail(PAPI_EINVAL);
	if (!upmc_papi_is_ready())
		return upmc_papi_fail(PAPI_ENOINIT);
	preset = upmc_papi_preset_code(name);
	if (preset) {
		*code = preset;
		return PAPI_OK;
	}
	name = upmc_papi_strip_component(name);
	/* PAPI_ECMP is what PAPI 7 says of a name that none of its components knows. */
	if (upmc_event_encode(name, &encoding))
		return upmc_papi_fail_with_cause(PAPI_ECMP);
	return upmc_papi_native_code(name, code);
}

static int fail_unknown(int code)
{
	if (code < 0 && !(code & PAPI_NATIVE_MASK))
		return upmc_papi_fail(PAPI_ENOTPRESET);
	return upmc_papi_fail(PAPI_ENOEVNT);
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

/* Whether this CPU can count @name. It goes into @group, which the caller truncates. */
static int examine(struct papi_group *group, const char *name)
{
	int err;

	group->domain = upmc_papi_default_domain;
	err = upmc_papi_group_add(group, name);
	if (err)
		return err;
	err = upmc_papi_group_try(group);
	/* Counters that are in use now may be free later. */
	if (err == -ENOSPC || err == -EBUSY)
		return 0;
	return err;
}

static int try_code(int code)
{
	struct papi_group group = { 0 };
	int err = examine(&group, upmc_papi_name(code));

	upmc_papi_group_truncate(&group, 0);
	return err;
}

bool upmc_papi_can_count(int code)
{
	return try_code(code) == 0;
}

int PAPI_query_event(int code)
{
	if (!upmc_papi_name(code))
		return upmc_papi_fail(code >= PAPI_NATIVE_MASK ? PAPI_ENOCMP : PAPI_ENOEVNT);
	if (!upmc_papi_is_ready())
		return upmc_papi_fail(PAPI_ENOEVNT);
	return upmc_papi_status_of(try_code(code));
}

int PAPI_query_named_event(const char *name)
{
	int code = 0;
	int status = PAPI_event_name_to_code(name, &code);

	if (status)
		return status;
	return PAPI_query_event(code);
}

/* Whether the first of the @nr terms is added once, and each of the others has the factor @rest. */
static bool has_factors(const int16_t *factors, unsigned int nr, int rest)
{
	for (unsigned int i = 1; i < nr; i++)
		if (factors[i] != rest)
			return false;
	return factors[0] == 1;
}

static void write_postfix(PAPI_event_info_t *info, const int16_t *factors)
{
	size_t used = snprintf(info->postfix, sizeof(info->postfix), "0|");

	for (unsigned int i = 0; i < info->count; i++)
		used += snprintf(info->postfix + used, sizeof(info->postfix) - used, "N%u|%d|*|%s|",
				 i, abs(factors[i]), factors[i] < 0 ? "-" : "+");
}

/* @group has one member. */
static void describe_terms(PAPI_event_info_t *info, const struct papi_group *group)
{
	const int16_t *factors = group->factors[0];
	const char *derived;

	info->count = MIN(group->nr_events, PAPI_MAX_INFO_TERMS);
	for (unsigned int i = 0; i < info->count; i++) {
		int code = 0;

		PAPI_event_name_to_code(group->events[i], &code);
		info->code[i] = code;
		snprintf(info->name[i], sizeof(*info->name), "%s", group->events[i]);
	}
	if (!group->derived) {
		derived = "NOT_DERIVED";
	} else if (has_factors(factors, info->count, 1)) {
		derived = "DERIVED_ADD";
	} else if (has_factors(factors, info->count, -1)) {
		derived = "DERIVED_SUB";
	} else {
		derived = "DERIVED_POSTFIX";
		write_postfix(info, factors);
	}
	snprintf(info->derived, sizeof(info->derived), "%s", derived);
}

static void describe_preset(PAPI_event_info_t *info, const struct papi_preset *preset)
{
	struct papi_group group = { 0 };

	snprintf(info->long_descr, sizeof(info->long_descr), "%s", preset->description);
	if (!examine(&group, preset->name))
		describe_terms(info, &group);
	upmc_papi_group_truncate(&group, 0);
}

/* Programs look for PAPI's word "masks:" to find the part about a mask. */
static void describe_native(PAPI_event_info_t *info, const char *name)
{
	struct upmc_encoding encoding = { .size = sizeof(encoding) };
	struct papi_place place = upmc_papi_place_of(name);
	const struct upmc_event_info *event = upmc_catalog_event(place.event);
	const struct upmc_mask_info *mask = upmc_catalog_mask(place.event, place.mask);
	size_t size = sizeof(info->long_descr);

	if (mask)
		snprintf(info->long_descr, size, "%s, masks:%s", event->description,
			 mask->description);
	else if (event)
		snprintf(info->long_descr, size, "%s", event->description);
	else if (!upmc_event_encode(name, &encoding))
		snprintf(info->long_descr, size, "%s", encoding.resolved);
}

int PAPI_get_event_info(int code, PAPI_event_info_t *info)
{
	const struct papi_preset *preset = upmc_papi_preset(code);
	const char *name = upmc_papi_name(code);

	if (!info)
		return upmc_papi_fail(PAPI_EINVAL);
	if (!name && IS_NATIVE(code))
		return upmc_papi_fail(PAPI_ENOEVNT);
	if (!name)
		return upmc_papi_fail(PAPI_ENOTPRESET);
	*info = (PAPI_event_info_t){ .event_code = code };
	if (preset)
		describe_preset(info, preset);
	else
		describe_native(info, name);
	snprintf(info->symbol, sizeof(info->symbol), "%s", name);
	memcpy(info->short_descr, info->long_descr, sizeof(info->short_descr) - 1);
	return PAPI_OK;
}
