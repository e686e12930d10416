// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <dlfcn.h>

#include "events/pfm.h"

#define LOOK_UP(name)                             \
	pfm->name = dlsym(library, "pfm_" #name); \
	if (!pfm->name)                           \
		return dlerror();

/* The library stays loaded, because the catalogue points into its tables. */
const char *upmc_pfm_load(struct upmc_pfm *pfm)
{
	void *library = dlopen("libpfm.so.4", RTLD_NOW);

	if (!library)
		return dlerror();
	UPMC_PFM_FUNCTIONS(LOOK_UP)
	return NULL;
}
