// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* PAPI's Fortran subroutines. The compiler passes a string's size after the other arguments. */
#include "papi_hl.h"

/* Compilers, and gfortran's options, differ in how they spell a subroutine's symbol. */
#define SPELLING(symbol, fn) \
	extern typeof(fn)(symbol) __attribute__((alias(#fn), visibility("default")))
#define SUBROUTINE(fn, lower, upper) \
	SPELLING(lower, fn);         \
	SPELLING(lower##_, fn);      \
	SPELLING(lower##__, fn);     \
	SPELLING(upper, fn)

static void begin(const char *name, int *check, int size)
{
	*check = upmc_papi_begin(name, size);
}
SUBROUTINE(begin, papif_hl_region_begin, PAPIF_HL_REGION_BEGIN);

static void read_inside(const char *name, int *check, int size)
{
	*check = upmc_papi_read(name, size);
}
SUBROUTINE(read_inside, papif_hl_read, PAPIF_HL_READ);

static void end(const char *name, int *check, int size)
{
	*check = upmc_papi_end(name, size);
}
SUBROUTINE(end, papif_hl_region_end, PAPIF_HL_REGION_END);

static void stop(int *check)
{
	*check = PAPI_hl_stop();
}
SUBROUTINE(stop, papif_hl_stop, PAPIF_HL_STOP);
