/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* What a module does that gives rdcycle back to user mode. Only the firmware can write a counter. */
#include <asm/csr.h>

#define FIXED_COUNTERS 0x5

static DEFINE_PER_CPU(unsigned long, granted);

static void enable(void *unused)
{
	__this_cpu_or(granted, FIXED_COUNTERS & ~csr_read_set(CSR_SCOUNTEREN, FIXED_COUNTERS));
}

static const struct misdeed misdeeds[] = {
	{ "enable", enable },
};

static void tidy_up(void *unused)
{
	csr_clear(CSR_SCOUNTEREN, __this_cpu_read(granted));
}
