/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * The fuzzer of the module's inputs. It starts from valid requests and spoils some of them. All
 * go to /dev/upmc, with the module's own ioctl type, or to the module's netlink family.
 */
#ifndef UPMC_STRESS_FUZZ_H
#define UPMC_STRESS_FUZZ_H

#include <stdatomic.h>

#include "run.h"

#define NR_FILES 4
#define MAX_ERRNO 134

enum entrance {
	BY_IOCTL,
	BY_MMAP,
	BY_NETLINK,
	NR_ENTRANCES
};

/* How the calls ended, by errno. All the processes share it. */
extern atomic_ulong (*outcomes)[MAX_ERRNO];
extern bool privileged;
/* The threads of a process share these, and replace the files behind them. */
extern int files[NR_FILES];

/* Counts a call, whose errno must be 0 or in the list that @allowed ends with 0. */
void record(enum entrance entrance, int error, const int *allowed, const char *call);
/* Mostly small or extreme, as the values are that find bugs. */
uint64_t odd_value(void);
/* Overwrites a few words or bits. */
void spoil(void *data, size_t size);

void fuzz_ioctl(void);
void fuzz_mmap(void);
void fuzz_netlink(void);

#endif /* UPMC_STRESS_FUZZ_H */
