/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* What the PMU model tells a guest beyond what hardware would. */
#ifndef UPMC_QEMU_GUEST_H
#define UPMC_QEMU_GUEST_H

/*
 * A CPUID leaf that any privilege level may query. EAX and EBX are the numbers of PMU MSRs that
 * this CPU has read and written so far, modulo 2^32. ECX is the signature.
 */
#define PMU_MODEL_LEAF 0x4f000000
#define PMU_MODEL_SIGNATURE 0x636d7075 /* "upmc" */

#endif
