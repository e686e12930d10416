/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The making and unmaking of threads' contexts. */
#ifndef UPMC_THREAD_H
#define UPMC_THREAD_H

#include "context.h"

void upmc_thread_init(void);
void upmc_thread_exit(void);

struct upmc_abi_page *upmc_thread_get_page(void);
void upmc_thread_put_page(struct upmc_abi_page *page);

/* The callers of these hold upmc_lock. */
struct upmc_context *upmc_thread_context(void);
void upmc_thread_retire(struct upmc_context *ctx);

#endif /* UPMC_THREAD_H */
