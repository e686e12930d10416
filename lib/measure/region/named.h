/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Counters and timers: what they have in common. */
#ifndef UPMC_REGION_NAMED_H
#define UPMC_REGION_NAMED_H

#include "region/process.h"

/* The first member of a counter and of a timer. */
struct upmc_named {
	const char *name; /* NULL for a private one */
	struct upmc_named *next;
	struct upmc_named **link; /* points to a private one that is listed */
};

/* All of one kind that have a name. Under the library's lock. */
struct upmc_registry {
	const char *kind;
	size_t size; /* of one */
	void (*init)(struct upmc_named *named);
	bool resets_private; /* a fork resets the private ones too, so they are listed */
	struct upmc_named *private;
	struct upmc_recorder recorder;
	void *tree;
	struct upmc_named *first, **tail;
};

int upmc_named_open(struct upmc_registry *registry, const char *name, struct upmc_named **named);
void upmc_named_close(struct upmc_named *named);

/* In a forked child: sets all that are listed back to their initial state. */
void upmc_named_reset(const struct upmc_registry *registry);

#endif /* UPMC_REGION_NAMED_H */
