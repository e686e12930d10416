/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * What UPMC_REGION() is made of, and the two switches for regions. <upmc.h> includes this. It is
 * compiled into programs, so the meaning of everything here is frozen.
 */
#ifndef UPMC_SCOPE_H
#define UPMC_SCOPE_H

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* The first region call that reaches the library sets this, if UPMC_REGIONS says so. */
extern bool upmc_regions_off;

/* Gives a spelling of @name that lasts as long as the process, or NULL if no region began. */
const char *upmc_region_enter(const char *name);
/* Also ends the regions that were left open within it. */
void upmc_region_leave(const char *name);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#ifdef UPMC_NO_REGIONS
/* Even without optimisation, nothing refers to the library. */
#define UPMC_IF_REGIONS(call, otherwise) ((void)name, otherwise)
#else
#define UPMC_IF_REGIONS(call, otherwise)                                                           \
	(__builtin_expect(__atomic_load_n(&upmc_regions_off, __ATOMIC_RELAXED), 0) ? (otherwise) : \
										     (call))
#endif

UPMC_ALWAYS_INLINE int upmc_region_begin_if_on(const char *name)
{
	return UPMC_IF_REGIONS(upmc_region_begin(name), 0);
}

UPMC_ALWAYS_INLINE int upmc_region_end_if_on(const char *name)
{
	return UPMC_IF_REGIONS(upmc_region_end(name), 0);
}

#define upmc_region_begin(...) upmc_region_begin_if_on(__VA_ARGS__)
#define upmc_region_end(...) upmc_region_end_if_on(__VA_ARGS__)

UPMC_ALWAYS_INLINE const char *upmc_scope_begin(const char *name)
{
	return UPMC_IF_REGIONS(upmc_region_enter(name), (const char *)0);
}

UPMC_ALWAYS_INLINE void upmc_scope_end(const char *const *name)
{
#ifdef UPMC_NO_REGIONS
	(void)name;
#else
	if (*name)
		upmc_region_leave(*name);
#endif
}

#define UPMC_SCOPE_NAME(number) UPMC_SCOPE_NAME_(number)
#define UPMC_SCOPE_NAME_(number) upmc_scope_##number
#define UPMC_SCOPE(...)                                                    \
	const char *const UPMC_SCOPE_NAME(__COUNTER__)                     \
		__attribute__((__cleanup__(upmc_scope_end), __unused__)) = \
			upmc_scope_begin(__VA_ARGS__)

#endif /* UPMC_SCOPE_H */
