// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <limits.h>
#include <stdlib.h>

#include "result/rank.h"

long upmc_rank_from(const char *const *variables)
{
	for (; *variables; variables++) {
		const char *text = secure_getenv(*variables) ?: "";
		char *end;
		long rank = strtol(text, &end, 10);

		if (end > text && rank >= 0 && rank < INT_MAX)
			return rank;
	}
	return -1;
}

long upmc_rank(void)
{
	static const char *const variables[] = { "OMPI_COMM_WORLD_RANK", "PMIX_RANK",
						 "ALPS_APP_PE",		 "PMI_RANK",
						 "SLURM_PROCID",	 NULL };

	return upmc_rank_from(variables);
}
