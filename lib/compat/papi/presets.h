/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* PAPI's presets, by name and by code. */
#ifndef UPMC_COMPAT_PAPI_PRESETS_H
#define UPMC_COMPAT_PAPI_PRESETS_H

#include <papi.h>

struct papi_preset {
	const char *name, *description;
};

/* Gives NULL for a code that is no preset's. */
const struct papi_preset *upmc_papi_preset(int code);

/* Gives 0, which is no preset's code, for a name that is no preset's. */
int upmc_papi_preset_code(const char *name);

#endif /* UPMC_COMPAT_PAPI_PRESETS_H */
