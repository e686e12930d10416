/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The context-switch hook. */
#ifndef UPMC_HOOK_H
#define UPMC_HOOK_H

#include "context.h"

int upmc_hook_init(void);
void upmc_hook_exit(void);
int upmc_hook_attach(struct upmc_context *ctx);
void upmc_hook_detach(struct upmc_context *ctx);

#endif /* UPMC_HOOK_H */
