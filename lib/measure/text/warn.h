/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Messages on standard error, for trouble that no return value can report. */
#ifndef UPMC_TEXT_WARN_H
#define UPMC_TEXT_WARN_H

#include <stdbool.h>

/* Prints one escaped line. */
void upmc_print_error(const char *program, const char *text);

/* The same in the library's name, unless the program has silenced its warnings. */
void upmc_warn(const char *format, ...) __attribute__((format(printf, 1, 2)));
void upmc_silence_warnings(bool silence);

#endif /* UPMC_TEXT_WARN_H */
