// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <errno.h>
#include <stdint.h>
#include <string.h>
#include <sys/param.h>

#include <upmc.h>

#include "base/error.h"
#include "base/sized.h"

/* Leaves the size of @to alone. */
static void copy_members(uint32_t *to, size_t to_size, const uint32_t *from, size_t from_size)
{
	memset(to + 1, 0, to_size - sizeof(*to));
	if (from_size > sizeof(*from))
		memcpy(to + 1, from + 1, MIN(to_size, from_size) - sizeof(*from));
}

int upmc_sized_in(void *ours, size_t our_size, const void *theirs, size_t first_size)
{
	size_t their_size = 0;

	if (theirs)
		their_size = *(const uint32_t *)theirs ?: first_size;
	for (size_t i = our_size; i < their_size; i++)
		if (((const uint8_t *)theirs)[i])
			return upmc_fail(-E2BIG, "the options need a libupmc newer than %s",
					 UPMC_VERSION);
	copy_members(ours, our_size, theirs, their_size);
	*(uint32_t *)ours = our_size;
	return 0;
}

int upmc_sized_out(void *theirs, const void *ours, size_t our_size, const char *type)
{
	size_t their_size = *(const uint32_t *)theirs;

	if (their_size <= sizeof(uint32_t))
		return upmc_fail(-EINVAL, "set the size of struct %s first", type);
	copy_members(theirs, their_size, ours, our_size);
	return 0;
}
