/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * libpfm4's functions. Loading its tables takes several times as long as starting a program, so the
 * shared library has pfm_shared.c, which loads it on demand. libupmc.a has pfm_static.c instead.
 */
#ifndef UPMC_EVENTS_PFM_H
#define UPMC_EVENTS_PFM_H

#include <perfmon/pfmlib_perf_event.h>

/* Applies @X to each function's name without its prefix. */
#define UPMC_PFM_FUNCTIONS(X)    \
	X(initialize)            \
	X(get_pmu_info)          \
	X(get_event_info)        \
	X(get_event_next)        \
	X(get_event_attr_info)   \
	X(get_os_event_encoding) \
	X(strerror)

#define UPMC_PFM_MEMBER(name) typeof(pfm_##name) *(name);

struct upmc_pfm {
	UPMC_PFM_FUNCTIONS(UPMC_PFM_MEMBER)
};

/* Fills in @pfm. Returns NULL, or why libpfm4 cannot be loaded, which the caller should copy. */
const char *upmc_pfm_load(struct upmc_pfm *pfm);

#endif /* UPMC_EVENTS_PFM_H */
