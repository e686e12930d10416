/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Trials that may end in a signal, and so run in a child process. */
#ifndef UPMC_TOOL_CHILD_H
#define UPMC_TOOL_CHILD_H

#include <jansson.h>

#define READS_FAULT_REMEDY \
	"In a KVM guest on Arm, the host needs a kernel later than 6.1. Until then, set UPMC_BACKEND=perf and kernel.perf_user_access=0."

/* Returns the object that @trial returned. If it was killed, returns NULL and sets *@signal. */
json_t *run_in_child(json_t *(*trial)(const void *arg), const void *arg, int *signal);

#endif /* UPMC_TOOL_CHILD_H */
