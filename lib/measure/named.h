/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Counters and timers: what they have in common, and what the rest of the library does to them. */
#ifndef UPMC_MEASURE_NAMED_H
#define UPMC_MEASURE_NAMED_H

#include <upmc/result.h>

/* The first member of a counter and of a timer. */
struct upmc_named {
	const char *name; /* NULL for a private one */
	struct upmc_named *next;
};

/* All of one kind that have a name. Under the process lock. */
struct upmc_registry {
	const char *kind;
	size_t size; /* of one */
	void (*init)(struct upmc_named *named);
	void *tree;
	struct upmc_named *first, **tail;
};

int upmc_named_open(struct upmc_registry *registry, const char *name, struct upmc_named **named);
void upmc_named_close(struct upmc_named *named);

/* All under the process lock; the last two in a forked child. */
void upmc_counters_copy(struct upmc_result *result);
void upmc_timers_copy(struct upmc_result *result);
void upmc_counters_restart(void);
void upmc_timers_restart(void);

#endif /* UPMC_MEASURE_NAMED_H */
