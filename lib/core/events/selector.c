// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Every spelling of a raw event passes through here, so a raw code is as safe as a name. */
#include <inttypes.h>
#include <stdio.h>

#include "arch/arch.h"
#include "events/resolve.h"

const char *upmc_selector_format(const char *term)
{
	return upmc_arch_term_format(term);
}

int upmc_selector_apply(struct upmc_event *event)
{
	struct upmc_selector selector = { .name = event->name,
					  .config = event->perf.config,
					  .listed_counters = event->abi.counters };
	int err = upmc_arch_check_selector(&selector);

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
	return err;
}

int upmc_selector_adopt(struct upmc_event *event, const char *origin)
{
	const struct upmc_perf_selector *perf = &event->perf;
	int err = upmc_selector_apply(event);
	char extra[64] = "";

	if (err)
		return err;
	if (perf->config1 || perf->config2)
		snprintf(extra, sizeof(extra),
			 perf->config2 ? ", config1 0x%" PRIx64 ", config2 0x%" PRIx64 :
					 ", config1 0x%" PRIx64,
			 perf->config1, perf->config2);
	return upmc_event_describe(event, "%s%sraw event 0x%" PRIx64 "%s", origin,
				   *origin ? ", " : "", perf->config, extra);
}
