/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Where the name of a native event stands in upmc's catalogue. */
#ifndef UPMC_COMPAT_PAPI_PLACE_H
#define UPMC_COMPAT_PAPI_PLACE_H

/* Each is an index, or is negative if the name has none. */
struct papi_place {
	int event;
	int mask;
};

/* Takes [TABLE::]EVENT[:MASK]. */
struct papi_place upmc_papi_place_of(const char *name);

#endif /* UPMC_COMPAT_PAPI_PLACE_H */
