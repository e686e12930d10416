// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Walks through PAPI's presets, and through upmc's catalogue as its native events. */
#include <stdlib.h>

#include <upmc/events.h>

#include "papi/names.h"
#include "papi/place.h"
#include "papi/presets.h"
#include "papi/status.h"

static int step_presets(int *code, int step)
{
	if (step == PAPI_ENUM_FIRST) {
		*code = PAPI_PRESET_MASK;
		return PAPI_OK;
	}
	for (int next = *code + 1; upmc_papi_preset(next); next++) {
		if (step & PAPI_PRESET_ENUM_AVAIL && !upmc_papi_can_count(next))
			continue;
		*code = next;
		return PAPI_OK;
	}
	return upmc_papi_fail(PAPI_ENOEVNT);
}

/* A walk goes by names, so it skips an event or a mask that has the name of an earlier one. */
static int first_event_from(int index, int *code)
{
	const struct upmc_event_info *event;

	for (; (event = upmc_catalog_event(index)); index++)
		if (upmc_catalog_find(event->name) == index)
			return upmc_papi_native_code(event->name, code);
	return upmc_papi_fail(PAPI_EINVAL);
}

static int next_mask(struct papi_place place, int *code)
{
	const struct upmc_mask_info *info;
	unsigned int mask = 0;
	char *name;
	int status;

	if (place.mask >= 0)
		mask = place.mask + 1;
	while ((info = upmc_catalog_mask(place.event, mask)) &&
	       upmc_catalog_find_mask(place.event, info->name) != (int)mask)
		mask++;
	if (upmc_catalog_spell(&name, place.event, &mask, 1))
		return upmc_papi_fail(PAPI_EINVAL);
	status = upmc_papi_native_code(name, code);
	free(name);
	return status;
}

/* PAPI ends this walk with PAPI_EINVAL, and gives that for all its other failures too. */
static int step_natives(int *code, int step)
{
	const char *name = upmc_papi_name(*code);
	struct papi_place place;

	if (step == PAPI_ENUM_FIRST)
		return first_event_from(0, code);
	if (!name)
		return upmc_papi_fail(PAPI_EINVAL);
	place = upmc_papi_place_of(name);
	if (place.event >= 0 && step == PAPI_ENUM_EVENTS)
		return first_event_from(place.event + 1, code);
	if (place.event >= 0 && step == PAPI_NTV_ENUM_UMASKS)
		return next_mask(place, code);
	return upmc_papi_fail(PAPI_EINVAL);
}

int PAPI_enum_cmp_event(int *code, int step, int component)
{
	if (component)
		return upmc_papi_fail(PAPI_ENOCMP);
	if (code && IS_PRESET(*code))
		return step_presets(code, step);
	if (code && IS_NATIVE(*code))
		return step_natives(code, step);
	return upmc_papi_fail(PAPI_EINVAL);
}

int PAPI_enum_event(int *code, int step)
{
	if (code && IS_USER_DEFINED(*code))
		return upmc_papi_fail(PAPI_ENOEVNT);
	return PAPI_enum_cmp_event(code, step, 0);
}
