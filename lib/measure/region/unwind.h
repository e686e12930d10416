/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Calls that the program has left without ending them. They are ended here, as unfinished. */
#ifndef UPMC_REGION_UNWIND_H
#define UPMC_REGION_UNWIND_H

#include "region/call.h"
#include "region/left.h"

/* Ends the regions within @outer. */
void upmc_unwind_to(struct upmc_live_thread *thread, const struct upmc_node *outer);

/* Ends the scopes that find_left_scope() finds, and returns whether there were any. */
bool upmc_unwind_left_scopes(struct upmc_live_thread *thread, uintptr_t stack,
			     const struct upmc_scope *here);

/* As the program begins @name, ends what it has left since an end of @name was refused. */
void upmc_unwind_abandoned(struct upmc_live_thread *thread, const char *name);

#endif /* UPMC_REGION_UNWIND_H */
