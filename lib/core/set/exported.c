// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The inline reads once more as functions, for languages that cannot include a C header. */
#include <stdint.h>

#define UPMC_INLINE

struct upmc_mark;
struct upmc_set;

#pragma GCC visibility push(default)
int upmc_read(struct upmc_set *set, uint64_t *values, unsigned int n);
int upmc_read_relaxed(struct upmc_set *set, uint64_t *values, unsigned int n);
int upmc_begin(struct upmc_set *set, struct upmc_mark *mark, unsigned int n);
int upmc_end(struct upmc_set *set, struct upmc_mark *mark, uint64_t *sums, unsigned int n);
uint64_t upmc_cycles_raw(struct upmc_set *set);
#pragma GCC visibility pop

#include <upmc.h>
