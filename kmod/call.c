// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Follows a context from CPU to CPU, until a call catches up with it. */
#include "call.h"

struct call {
	struct upmc_set *set;
	upmc_call_fn fn;
	void *arg;
	int cpu; /* the one to try next */
	bool done;
	int err; /* what @fn returned */
};

static void call_here(void *data)
{
	struct call *call = data;

	call->done = upmc_try_call(call->set, call->fn, call->arg, &call->err, &call->cpu);
}

int upmc_call_elsewhere(int cpu, struct upmc_set *set, upmc_call_fn fn, void *arg)
{
	struct call call = { .set = set, .fn = fn, .arg = arg, .cpu = cpu };

	while (!call.done) {
		int err = smp_call_function_single(call.cpu, call_here, &call, true);

		/* A CPU that has gone offline has unloaded the context, so try from this one. */
		if (err)
			call_here(&call);
	}
	return call.err;
}
