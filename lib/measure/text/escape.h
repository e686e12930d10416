/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Users' text, written so that neither a terminal nor a spreadsheet acts on it. */
#ifndef UPMC_TEXT_ESCAPE_H
#define UPMC_TEXT_ESCAPE_H

#include <stdbool.h>
#include <stdio.h>

/*
 * Writes @text with its control characters and invalid UTF-8 as \xNN. Returns the number of
 * terminal columns that this takes; with a NULL @file it only measures.
 */
size_t upmc_put_text(FILE *file, const char *text);

/* Writes one CSV field. Unless it is a @number, an apostrophe keeps it from being a formula. */
void upmc_put_csv(FILE *file, const char *text, bool number);

#endif /* UPMC_TEXT_ESCAPE_H */
