/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The records of a result as JSON; Documentation/results.md has the format. */
#ifndef UPMC_RESULT_ENCODE_H
#define UPMC_RESULT_ENCODE_H

#include <jansson.h>

#include <upmc/result.h>

/* These return NULL without memory. A region belongs to a @thread with @n quantities. */
json_t *upmc_encode_benchmark(const struct upmc_benchmark *benchmark);
json_t *upmc_encode_thread(const struct upmc_thread *thread);
json_t *upmc_encode_region(const struct upmc_region *region, size_t thread, size_t n);
json_t *upmc_encode_counter(const struct upmc_counter_result *counter);
json_t *upmc_encode_timer(const struct upmc_timer_result *timer);

#endif /* UPMC_RESULT_ENCODE_H */
