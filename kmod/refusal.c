// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The errno of each cause for which a request to create a set is turned down. */
#include "driver.h"

static const int errors[] = {
	[UPMC_REFUSAL_PRIVILEGE] = -EPERM,   [UPMC_REFUSAL_ABSENT] = -EOPNOTSUPP,
	[UPMC_REFUSAL_SELECTOR] = -EINVAL,   [UPMC_REFUSAL_CORE_TYPE] = -EXDEV,
	[UPMC_REFUSAL_COUNTERS] = -ENOSPC,   [UPMC_REFUSAL_PINNED] = -EBUSY,
	[UPMC_REFUSAL_RDPMC] = -EACCES,	     [UPMC_REFUSAL_OFFLINE] = -ENXIO,
	[UPMC_REFUSAL_OWN_EVENTS] = -ENOSPC, [UPMC_REFUSAL_MODE] = -EOPNOTSUPP,
	[UPMC_REFUSAL_WRITABLE] = -EBUSY,
};

int upmc_refuse(u32 *refusal, enum upmc_refusal cause)
{
	*refusal = cause;
	return errors[cause];
}
