// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Attaches a driver's probes to the kernel's tracepoints, most of which are not exported by name. */
#include <linux/tracepoint.h>

#include "driver.h"

#ifdef CONFIG_TRACEPOINTS
static void attach_if_named(struct tracepoint *tracepoint, void *arg)
{
	struct upmc_trace *trace = arg;

	if (strcmp(tracepoint->name, trace->name))
		return;
	if (!tracepoint_probe_register(tracepoint, trace->probe, NULL))
		trace->tracepoint = tracepoint;
}

static void attach(struct upmc_trace *trace)
{
	for_each_kernel_tracepoint(attach_if_named, trace);
}

void upmc_trace_detach(struct upmc_trace *traces)
{
	struct upmc_trace *trace;

	for (trace = traces; trace->name; trace++) {
		if (trace->tracepoint)
			tracepoint_probe_unregister(trace->tracepoint, trace->probe, NULL);
		trace->tracepoint = NULL;
	}
	tracepoint_synchronize_unregister();
}
#else
static void attach(struct upmc_trace *trace)
{
}

void upmc_trace_detach(struct upmc_trace *traces)
{
}
#endif

void upmc_trace_attach(struct upmc_trace *traces)
{
	struct upmc_trace *trace;

	for (trace = traces; trace->name; trace++) {
		attach(trace);
		if (!trace->tracepoint)
			pr_warn("no tracepoint %s: others' writes to the PMU's registers are noticed late\n",
				trace->name);
	}
}
