/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Whether the samples of two classes of input differ by more than chance explains. */
#ifndef UPMC_BENCH_LEAK_H
#define UPMC_BENCH_LEAK_H

#include <upmc/result.h>

/* Each series needs two samples or more. They are one quantity's, from batches of @batch calls. */
struct upmc_evidence upmc_test_for_leak(const struct upmc_metric *class0,
					const struct upmc_metric *class1, uint64_t batch);

#endif /* UPMC_BENCH_LEAK_H */
