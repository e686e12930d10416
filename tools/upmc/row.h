/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* A row of output is a JSON object. These put users' text into one, and take it out. */
#ifndef UPMC_TOOL_ROW_H
#define UPMC_TOOL_ROW_H

#include <jansson.h>

/* A JSON string of any bytes, escaped only if they are not UTF-8; null for NULL. */
json_t *json_text(const char *text);

/* The text of a row's member, or NULL. */
const char *text_of(const json_t *row, const char *key);

#endif /* UPMC_TOOL_ROW_H */
