/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* How PAPI's Fortran subroutines are made. The compiler passes a string's size after the rest. */
#ifndef UPMC_COMPAT_PAPI_FORTRAN_H
#define UPMC_COMPAT_PAPI_FORTRAN_H

#include <string.h>

/* Compilers, and gfortran's options, differ in how they spell a subroutine's symbol. */
#define SPELLING(symbol, fn) \
	extern typeof(fn)(symbol) __attribute__((alias(#fn), visibility("default")))
#define SPELLINGS(lower, upper, fn)      \
	SPELLING(papif_##lower, fn);     \
	SPELLING(papif_##lower##_, fn);  \
	SPELLING(papif_##lower##__, fn); \
	SPELLING(PAPIF_##upper, fn)

/* For a subroutine of one @statement. Its parameters follow. */
#define SUBROUTINE(lower, upper, statement, ...) \
	static void call_##lower(__VA_ARGS__)    \
	{                                        \
		(statement);                     \
	}                                        \
	SPELLINGS(lower, upper, call_##lower)

/* A Fortran string is padded with blanks. */
static inline void papi_put_fortran(char *string, int size, const char *text)
{
	memset(string, ' ', size);
	memcpy(string, text, strnlen(text, size));
}

#endif /* UPMC_COMPAT_PAPI_FORTRAN_H */
