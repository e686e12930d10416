// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include "events/pfm.h"

#define LINK(name) pfm->name = pfm_##name;

const char *upmc_pfm_load(struct upmc_pfm *pfm)
{
	UPMC_PFM_FUNCTIONS(LINK)
	return NULL;
}
