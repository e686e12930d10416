// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* A list with metrics is refused with a message, or keeps to the limits; likewise a file of them. */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "metrics/definitions.h"
#include "metrics/plan.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *text = strndup((const char *)data, size);
	struct upmc_definitions all = { 0 };
	double values[UPMC_MAX_EVENTS] = { 1, 2, 3 };
	struct upmc_plan *plan;
	int err = upmc_plan_open(&plan, text);

	assert(err ? !plan && *upmc_errmsg() : plan->nr_events <= UPMC_MAX_EVENTS);
	for (const struct upmc_pair *formula = err ? NULL : plan->formulas; formula;
	     formula = formula->next) {
		assert(strlen(formula->value) <= UPMC_MAX_FORMULA_BYTES);
		upmc_formula_value(formula->value, plan->names, values, plan->nr_events);
	}
	upmc_plan_close(plan);
	upmc_formula_value(text, (const char *[]){ "a" }, values, 1);
	if (!upmc_user_file_parse(&all.file, text, "the file")) {
		all.index = all.file->index;
		upmc_definition_find(&all, "a");
	}
	upmc_definitions_close(&all);
	free(text);
	return 0;
}
