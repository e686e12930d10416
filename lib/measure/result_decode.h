/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
#ifndef UPMC_MEASURE_RESULT_DECODE_H
#define UPMC_MEASURE_RESULT_DECODE_H

#include <jansson.h>

#include <upmc/result.h>

/* Fills an empty @result from the JSON of the file @name. After a failure it can only be freed. */
int upmc_result_decode(struct upmc_result *result, const json_t *json, const char *name);

#endif /* UPMC_MEASURE_RESULT_DECODE_H */
