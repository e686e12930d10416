/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Users' text and 64-bit counts as JSON values. */
#ifndef UPMC_TEXT_JSON_H
#define UPMC_TEXT_JSON_H

#include <jansson.h>
#include <stdint.h>

#include <upmc/result.h>

/* A JSON string of any bytes, escaped only if they are not UTF-8. NULL for NULL or no memory. */
json_t *upmc_json_text(const char *text);

/* An exact count: an integer, or from 2^63, where Jansson's integers end, a string of digits. */
json_t *upmc_json_count(uint64_t count);

/* An object with a member for each pair, or NULL without memory. */
json_t *upmc_json_pairs(const struct upmc_pair *pair);

#endif /* UPMC_TEXT_JSON_H */
