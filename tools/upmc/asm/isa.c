// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The one place where the tool asks which architecture it is built for. */
#include "asm/isa.h"

/* A test defines UPMC_ARCH_GENERIC to run the code for unknown architectures on a known one. */
#if defined(UPMC_ARCH_GENERIC)
#include "asm/unknown.h"
#elif defined(__x86_64__) && defined(__LP64__)
#include "asm/x86_64.h"
#elif defined(__aarch64__) && defined(__AARCH64EL__) && defined(__LP64__)
#include "asm/arm64.h"
#elif defined(__ARMEL__) && defined(__ARM_PCS_VFP) && __ARM_ARCH >= 7
#include "asm/armv7.h"
#elif defined(__riscv) && __riscv_xlen == 64 && __riscv_flen == 64 && defined(__riscv_compressed)
#include "asm/riscv64.h"
#else
#include "asm/unknown.h"
#endif
