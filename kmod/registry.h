/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The open sets, and the lock under which they come and go. */
#ifndef UPMC_REGISTRY_H
#define UPMC_REGISTRY_H

#include <linux/mutex.h>
#include <linux/xarray.h>

/* Guards upmc_sets, the allocation of counters, and the making and unmaking of contexts. */
extern struct mutex upmc_lock;
extern struct xarray upmc_sets;

#endif /* UPMC_REGISTRY_H */
