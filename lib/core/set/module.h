/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The source that the module serves. */
#ifndef UPMC_SET_MODULE_H
#define UPMC_SET_MODULE_H

#include "set/source.h"

/* device.c */
int upmc_device_open(void);

/* refusal.c: the first two explain errno, after an ioctl without a set and with one. */
int upmc_fail_ioctl(const char *action);
int upmc_fail_set_ioctl(const char *action);
int upmc_fail_refusal(int err, const struct upmc_abi_create *create, struct upmc_request *request);
int upmc_fail_loss(enum upmc_loss loss);

/*
 * module.c: on failure, @refusal receives the module's reason. It is UPMC_REFUSAL_NONE if the
 * module was not asked, or if its reason need not hold for perf.
 */
int upmc_module_open(struct upmc_source **source, struct upmc_request *request,
		     enum upmc_refusal *refusal);
/* NULL unless the owner can read the counters itself. */
const struct upmc_abi_page *upmc_module_page(const struct upmc_source *source);
int upmc_module_fd(const struct upmc_source *source);
int upmc_module_collect(const struct upmc_source *source, uint64_t usec);
int upmc_module_fetch(const struct upmc_source *source, struct upmc_abi_read *result,
		      uint32_t flags);

#endif /* UPMC_SET_MODULE_H */
