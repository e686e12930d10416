/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * Unit-mask look-up for libpfm4, on upmc's catalogue. An event is the index that pfm_find_event()
 * gives for an event of the CPU's core table, and a mask is an index within its event. Each
 * function returns PFM_SUCCESS, PFM_ERR_INVAL for a null pointer or a bad index, or the error
 * named with it. A failure leaves the outputs alone.
 */
#ifndef UPMC_COMPAT_PFM_MASKS_H
#define UPMC_COMPAT_PFM_MASKS_H

#include <stddef.h>

#include <perfmon/pfmlib.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/**
 * pfm_find_event_byname() - find an event by name, or give PFM_ERR_NOTFOUND
 * @name: without masks, in any letter case; it is never taken for a number
 * @event_idx: receives the event
 */
int pfm_find_event_byname(const char *name, unsigned int *event_idx);

/**
 * pfm_find_event_bycode() - find the first event of a code, or give PFM_ERR_NOTFOUND
 * @code: as in pfm_event_info_t
 * @event_idx: receives the event
 */
int pfm_find_event_bycode(int code, unsigned int *event_idx);

/**
 * pfm_find_event_mask() - find a mask by name or else by value, or give PFM_ERR_UMASK
 * @mask_str: the name, or the value as a number in C's notation
 * @event_idx: the event
 * @mask_idx: receives the mask
 */
int pfm_find_event_mask(const char *mask_str, unsigned int event_idx, unsigned int *mask_idx);

/**
 * pfm_find_event_mask_byname() - find a mask by name, or give PFM_ERR_UMASK
 * @mask_name: in any letter case
 * @event_idx: the event
 * @mask_idx: receives the mask
 */
int pfm_find_event_mask_byname(const char *mask_name, unsigned int event_idx,
			       unsigned int *mask_idx);

/**
 * pfm_get_num_event_masks() - count an event's masks
 * @event_idx: the event
 * @count: receives their number
 */
int pfm_get_num_event_masks(unsigned int event_idx, unsigned int *count);

/**
 * pfm_get_event_mask_name() - copy a mask's name, or give PFM_ERR_TOOSMALL
 * @event_idx: the event
 * @mask_idx: the mask
 * @mask_name: receives the name and its terminator
 * @maxlen: the size of @mask_name
 */
int pfm_get_event_mask_name(unsigned int event_idx, unsigned int mask_idx, char *mask_name,
			    size_t maxlen);

/**
 * pfm_get_event_mask_description() - copy a mask's description, or give PFM_ERR_NOMEM
 * @event_idx: the event
 * @mask_idx: the mask
 * @str: receives the copy, which the caller frees
 */
int pfm_get_event_mask_description(unsigned int event_idx, unsigned int mask_idx, char **str);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif /* UPMC_COMPAT_PFM_MASKS_H */
