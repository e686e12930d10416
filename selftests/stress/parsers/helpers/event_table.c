// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* A table is refused with a message, or each of its events is found again. */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "events/event.h"
#include "events/pmu.h"
#include "events/table.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct upmc_event_table table = { .text = strndup((const char *)data, size) };
	int err = upmc_table_parse(&table, "cpu_core", "the table");

	assert(!err || *upmc_errmsg());
	for (size_t i = 0; !err && i < table.nr; i++) {
		struct upmc_perf_selector selector = { 0 };

		assert(upmc_table_find(&table, table.events[i].name));
		upmc_terms_encode(&selector, NULL, table.events[i].terms);
	}
	free(table.events);
	free(table.text);
	return 0;
}
