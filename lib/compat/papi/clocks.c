// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* PAPI's clocks. */
#include <upmc/ticks.h>

#include "arch/arch.h"
#include "base/clock.h"
#include "papi/clocks.h"
#include "papi/hardware.h"

/* On 32-bit machines but x86, PAPI reads no timer, and works its cycles out from the time. */
static bool real_cycles_are_ticks(void)
{
	if (sizeof(long) == sizeof(long long) || UPMC_ARCH_TICKS_RESEMBLE_CYCLES)
		return true;
	return !upmc_papi_max_mhz();
}

double upmc_papi_cycles_per_tick(void)
{
	if (real_cycles_are_ticks())
		return 1;
	return upmc_papi_max_mhz() * 1e6 / (double)upmc_ticks_hz();
}

long long PAPI_get_real_cyc(void)
{
	if (real_cycles_are_ticks())
		return (long long)upmc_ticks_now();
	return PAPI_get_real_usec() * upmc_papi_max_mhz();
}

long long PAPI_get_real_nsec(void)
{
	return (long long)upmc_clock_ns(CLOCK_REALTIME);
}

long long PAPI_get_real_usec(void)
{
	return PAPI_get_real_nsec() / 1000;
}

long long PAPI_get_virt_nsec(void)
{
	return (long long)upmc_clock_ns(CLOCK_THREAD_CPUTIME_ID);
}

long long PAPI_get_virt_usec(void)
{
	return PAPI_get_virt_nsec() / 1000;
}

long long PAPI_get_virt_cyc(void)
{
	return PAPI_get_virt_usec() * upmc_papi_max_mhz();
}
