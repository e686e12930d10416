/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Counters and timers: what they have in common. */
#ifndef UPMC_REGION_NAMED_H
#define UPMC_REGION_NAMED_H

#include "region/process.h"

/* The first member of a counter and of a timer. */
struct upmc_named {
	const char *name; /* NULL for a private one */
	struct upmc_named *next;
	struct upmc_named *
		*link; /* in the list of private ones, the pointer to this one; else NULL */
};

/* All counters, or all timers. Under the library's lock. */
struct upmc_registry {
	const char *kind;
	size_t size; /* of a counter or a timer */
	void (*init)(struct upmc_named *named);
	bool resets_private; /* a fork resets the private ones too, so they are listed */
	struct upmc_named *private;
	struct upmc_recorder recorder;
	/* Those with a name: as a tsearch() tree, and in the order of their creation. */
	void *tree;
	struct upmc_named *first, **tail;
};

int upmc_named_open(struct upmc_registry *registry, const char *name, struct upmc_named **named);
void upmc_named_close(struct upmc_named *named);

/* In a forked child: sets all that are listed back to their initial state. */
void upmc_named_reset(const struct upmc_registry *registry);

#endif /* UPMC_REGION_NAMED_H */
