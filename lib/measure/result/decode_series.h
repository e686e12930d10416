/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* From JSON to one series of a benchmark. */
#ifndef UPMC_RESULT_DECODE_SERIES_H
#define UPMC_RESULT_DECODE_SERIES_H

#include "result/fields.h"

/* Returns NULL after an error. */
struct upmc_metric *upmc_decode_series(struct upmc_decoder *d, const json_t *json, uint64_t batch);

#endif /* UPMC_RESULT_DECODE_SERIES_H */
