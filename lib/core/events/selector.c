// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Every spelling of a raw event passes through here, so a raw code is as safe as a name. */
#include <inttypes.h>
#include <stdio.h>

#include "arch/arch.h"
#include "events/resolve.h"

int upmc_selector_apply(struct upmc_event *event)
{
	struct upmc_selector selector = { .name = event->name,
					  .config = event->perf.config,
					  .listed_counters = event->abi.counters };
	int err;

	err = upmc_arch_check_selector(&selector);
	if (err)
		return err;

	event->class = UPMC_CLASS_HARDWARE;
	event->perf.config = selector.config;
	event->abi.config = selector.config;
	event->abi.flags |= UPMC_EVENT_RAW;
	event->abi.counters = selector.counters;
	if (event->perf.config1 || event->perf.config2)
		event->perf_only = UPMC_NEEDS_EXTRA_REGISTER;
	else if (event->one_core_type)
		event->perf_only = UPMC_OF_ONE_CORE_TYPE;
	else
		event->perf_only = selector.perf_only;
	return 0;
}

int upmc_selector_describe(struct upmc_event *event, const char *origin)
{
	const struct upmc_perf_selector *perf = &event->perf;
	char extra[64] = "";

	if (perf->config2)
		snprintf(extra, sizeof(extra), ", config1 0x%" PRIx64 ", config2 0x%" PRIx64,
			 perf->config1, perf->config2);
	else if (perf->config1)
		snprintf(extra, sizeof(extra), ", config1 0x%" PRIx64, perf->config1);
	return upmc_event_describe(event, "%s%sraw event 0x%" PRIx64 "%s", origin,
				   *origin ? ", " : "", perf->config, extra);
}
