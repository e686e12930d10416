/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The source that the module serves. */
#ifndef UPMC_SET_MODULE_H
#define UPMC_SET_MODULE_H

#include "set/source.h"

/* device.c */
int upmc_device_open(void);

/* refusal.c */
int upmc_fail_ioctl(const char *action);
int upmc_fail_set_ioctl(const char *action);
int upmc_fail_refusal(int err, const struct upmc_abi_create *create, struct upmc_request *request);
int upmc_fail_loss(enum upmc_loss loss);

/* module.c; @refusal is none where the module had no last word on the request. */
int upmc_module_open(struct upmc_source **source, struct upmc_request *request,
		     enum upmc_refusal *refusal);
/* NULL unless the owner can read the counters itself. */
const struct upmc_abi_page *upmc_module_page(const struct upmc_source *source);
int upmc_module_fd(const struct upmc_source *source);
int upmc_module_collect(const struct upmc_source *source, uint64_t usec); /* as ioctl() */
int upmc_module_fetch(const struct upmc_source *source, struct upmc_abi_read *result,
		      uint32_t flags);

#endif /* UPMC_SET_MODULE_H */
