/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Builds a result from the records of a file. */
#ifndef UPMC_RESULT_DECODE_H
#define UPMC_RESULT_DECODE_H

#include "result/fields.h"

struct upmc_builder {
	struct upmc_decoder decoder;
	/* The last link of each list. */
	const struct upmc_benchmark **benchmarks;
	const struct upmc_thread **threads;
	const struct upmc_counter_result **counters;
	const struct upmc_timer_result **timers;
	void *thread_index; /* a tsearch() tree, by their positions */
	struct upmc_pending_thread *first_thread;
};

/* After a failure, @result can only be freed. */
void upmc_builder_open(struct upmc_builder *builder, struct upmc_result *result, const char *file);
bool upmc_builder_has_list(const char *key);
void upmc_builder_add(struct upmc_builder *builder, const char *key, size_t index,
		      const json_t *record);
/* Takes the members that are not lists. Returns the first error. */
int upmc_builder_finish(struct upmc_builder *builder, const json_t *top);
void upmc_builder_close(struct upmc_builder *builder);

#endif /* UPMC_RESULT_DECODE_H */
