// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include <upmc/result.h>

#include "measure/arguments.h"
#include "set/error.h"

int upmc_check_name(const char *what, const char *name)
{
	if (!name || !*name)
		return upmc_fail(-EINVAL, "a %s needs a name", what);
	if (strnlen(name, UPMC_MAX_NAME + 1) > UPMC_MAX_NAME)
		return upmc_fail(-ENAMETOOLONG, "the name of %s \"%.32s...\" is over %d bytes long",
				 what, name, UPMC_MAX_NAME);
	return 0;
}

int upmc_copy_sized(void *to, size_t our_size, const void *from, size_t their_size)
{
	const unsigned char *bytes = from;

	for (size_t i = our_size; i < their_size; i++) {
		if (bytes[i])
			return upmc_fail(-E2BIG, "the program uses options of a newer libupmc");
	}
	memset(to, 0, our_size);
	memcpy(to, from, their_size < our_size ? their_size : our_size);
	return 0;
}

const char *upmc_setting(const char *chosen, const char *variable)
{
	const char *value = secure_getenv(variable);

	if (chosen)
		return chosen;
	return value && *value ? value : NULL;
}
