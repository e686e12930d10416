/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The codes of PAPI's events. */
#ifndef UPMC_COMPAT_PAPI_STD_EVENT_DEFS_H
#define UPMC_COMPAT_PAPI_STD_EVENT_DEFS_H

#include <limits.h>

#include "fpapi.h"

#define PAPI_PRESET_MASK INT_MIN
#define PAPI_NATIVE_MASK 0x40000000
#define PAPI_UE_MASK (PAPI_PRESET_MASK | PAPI_NATIVE_MASK)
#define PAPI_PRESET_AND_MASK INT_MAX
#define PAPI_NATIVE_AND_MASK 0xbfffffff

#define IS_PRESET(code) (((code)&PAPI_UE_MASK) == PAPI_PRESET_MASK)
#define IS_NATIVE(code) (((code)&PAPI_UE_MASK) == PAPI_NATIVE_MASK)
#define IS_USER_DEFINED(code) (((code)&PAPI_UE_MASK) == PAPI_UE_MASK)

#endif /* UPMC_COMPAT_PAPI_STD_EVENT_DEFS_H */
