// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <stdlib.h>
#include <string.h>

#include "base/environment.h"

const char *upmc_setting(const char *chosen, const char *variable)
{
	const char *value;

	if (chosen)
		return chosen;
	value = secure_getenv(variable);
	return value && *value ? value : NULL;
}

bool upmc_under_valgrind(void)
{
	return strstr(getenv("LD_PRELOAD") ?: "", "/vgpreload_");
}
