// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Follows a context from CPU to CPU, until a call catches up with it. */
#include "call.h"

struct call {
	struct upmc_set *set;
	upmc_call_fn fn;
	void *arg;
	int result;
	int cpu; /* the one to try next, or -1 when done */
};

static void call_here(void *data)
{
	struct call *call = data;

	call->cpu = upmc_try_call(call->set, call->fn, call->arg, &call->result);
}

int upmc_call_elsewhere(int cpu, struct upmc_set *set, upmc_call_fn fn, void *arg)
{
	struct call call = { .set = set, .fn = fn, .arg = arg, .cpu = cpu };

	/* A CPU that has gone offline has unloaded the context, which a try here will see. */
	while (call.cpu >= 0)
		if (smp_call_function_single(call.cpu, call_here, &call, true))
			call_here(&call);
	return call.result;
}
