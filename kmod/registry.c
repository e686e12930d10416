// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The open sets, and the lock under which they come and go. */
#include "registry.h"

DEFINE_MUTEX(upmc_lock);
DEFINE_XARRAY_FLAGS(upmc_sets, XA_FLAGS_ALLOC | XA_FLAGS_ACCOUNT);
