/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Names and files mean the same in every locale: in Turkish, "I" is not the capital of "i". */
#ifndef UPMC_BASE_LOCALE_H
#define UPMC_BASE_LOCALE_H

#include <locale.h>
#include <stdbool.h>
#include <string.h>
#include <strings.h>

/* The C library has this one built in, so it takes no memory and needs no freeing. */
static inline locale_t upmc_c_locale(void)
{
	return newlocale(LC_ALL_MASK, "C", (locale_t)0);
}

/* Whether two names are the same apart from letter case. */
static inline bool upmc_same_name(const char *a, const char *b)
{
	return !strcasecmp_l(a, b, upmc_c_locale());
}

/* The same for their first @length bytes. */
static inline bool upmc_same_start(const char *a, const char *b, size_t length)
{
	return !strncasecmp_l(a, b, length, upmc_c_locale());
}

#endif /* UPMC_BASE_LOCALE_H */
