// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Which way a quantity of a result is better. Neither this CPU nor UPMC_METRICS has a say. */
#include <upmc/result.h>

#include "base/locale.h"
#include "metrics/builtin.h"
#include "metrics/direction.h"
#include "result/ratios.h"

enum upmc_better upmc_which_is_better(const struct upmc_pair *formulas, const char *name)
{
	const struct upmc_pair *formula = formulas;
	enum upmc_better better;

	while (formula && !upmc_same_name(formula->key, name))
		formula = formula->next;
	if (formula && formula->better)
		return formula->better;
	better = upmc_builtin_better(upmc_ratio_metric(name) ?: name);
	if (better)
		return better;
	if (formula && !upmc_formula_only_rises(formula->value))
		return UPMC_BETTER_UNKNOWN;
	return UPMC_BETTER_LOWER;
}
