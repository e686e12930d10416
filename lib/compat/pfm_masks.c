// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The unit-mask look-up: translates between libpfm4's event indices and the catalogue's. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include <pfm_masks.h>
#include <upmc/events.h>

/* Returns the catalogue's index of one of libpfm4's, or -1. */
static int from_pfm(unsigned int event_idx)
{
	for (int event = upmc_catalog_size() - 1; event >= 0; event--) {
		const struct upmc_event_info *info = upmc_catalog_event(event);

		if (info->pfm_index >= 0 && (unsigned int)info->pfm_index == event_idx)
			return event;
	}
	return -1;
}

/* The catalogue also has events that libpfm4 lacks. */
static int to_pfm(int event, unsigned int *event_idx)
{
	if (event < 0 || upmc_catalog_event(event)->pfm_index < 0)
		return PFM_ERR_NOTFOUND;
	*event_idx = upmc_catalog_event(event)->pfm_index;
	return PFM_SUCCESS;
}

static const struct upmc_mask_info *get_mask(unsigned int event_idx, unsigned int mask_idx)
{
	int event = from_pfm(event_idx);

	return event < 0 ? NULL : upmc_catalog_mask(event, mask_idx);
}

int pfm_find_event_byname(const char *name, unsigned int *event_idx)
{
	if (!name || !event_idx)
		return PFM_ERR_INVAL;
	return to_pfm(upmc_catalog_find(name), event_idx);
}

int pfm_find_event_bycode(int code, unsigned int *event_idx)
{
	if (!event_idx)
		return PFM_ERR_INVAL;
	return to_pfm(upmc_catalog_find_code((unsigned int)code), event_idx);
}

int pfm_find_event_mask_byname(const char *mask_name, unsigned int event_idx,
			       unsigned int *mask_idx)
{
	int event = from_pfm(event_idx), mask;

	if (!mask_name || !mask_idx || event < 0)
		return PFM_ERR_INVAL;
	mask = upmc_catalog_find_mask(event, mask_name);
	if (mask < 0)
		return PFM_ERR_UMASK;
	*mask_idx = mask;
	return PFM_SUCCESS;
}

int pfm_find_event_mask(const char *mask_str, unsigned int event_idx, unsigned int *mask_idx)
{
	int mask, err = pfm_find_event_mask_byname(mask_str, event_idx, mask_idx);
	char *end;

	/* Names come first, since some start with a digit. */
	if (err != PFM_ERR_UMASK || !isdigit((unsigned char)*mask_str))
		return err;
	mask = upmc_catalog_find_mask_code(from_pfm(event_idx), strtoull(mask_str, &end, 0));
	if (mask < 0 || *end)
		return PFM_ERR_UMASK;
	*mask_idx = mask;
	return PFM_SUCCESS;
}

int pfm_get_num_event_masks(unsigned int event_idx, unsigned int *count)
{
	int event = from_pfm(event_idx);

	if (!count || event < 0)
		return PFM_ERR_INVAL;
	*count = upmc_catalog_event(event)->nr_masks;
	return PFM_SUCCESS;
}

int pfm_get_event_mask_name(unsigned int event_idx, unsigned int mask_idx, char *mask_name,
			    size_t maxlen)
{
	const struct upmc_mask_info *mask = get_mask(event_idx, mask_idx);

	if (!mask || !mask_name)
		return PFM_ERR_INVAL;
	if (strlen(mask->name) >= maxlen)
		return PFM_ERR_TOOSMALL;
	memcpy(mask_name, mask->name, strlen(mask->name) + 1);
	return PFM_SUCCESS;
}

int pfm_get_event_mask_description(unsigned int event_idx, unsigned int mask_idx, char **str)
{
	const struct upmc_mask_info *mask = get_mask(event_idx, mask_idx);
	char *copy;

	if (!mask || !str)
		return PFM_ERR_INVAL;
	copy = strdup(mask->description);
	if (!copy)
		return PFM_ERR_NOMEM;
	*str = copy;
	return PFM_SUCCESS;
}
