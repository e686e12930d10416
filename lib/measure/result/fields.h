/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * Typed access to the members of a result file's records. After the first error, which is kept
 * with its place, all of these return zero or NULL.
 */
#ifndef UPMC_RESULT_FIELDS_H
#define UPMC_RESULT_FIELDS_H

#include <jansson.h>

#include <upmc/result.h>

struct upmc_decoder {
	struct upmc_result *result;
	const char *file;
	const char *list; /* with @index, the record being decoded; or NULL */
	size_t index;
	int err;
};

enum upmc_need {
	UPMC_OPTIONAL,
	UPMC_REQUIRED
};

void upmc_decode_fail(struct upmc_decoder *decoder, const char *key, const char *problem);
void *upmc_decode_alloc(struct upmc_decoder *decoder, size_t n, size_t size);

bool upmc_json_is_count(const json_t *json, uint64_t *count);

/* These take a value, which messages call @key. */
uint64_t upmc_decode_count(struct upmc_decoder *decoder, const json_t *json, const char *key);
const char *upmc_decode_text(struct upmc_decoder *decoder, const json_t *json, const char *key);

/* These take a record. A member that is null counts as absent. */
const json_t *upmc_field(struct upmc_decoder *decoder, const json_t *record, const char *key,
			 enum upmc_need need);
const json_t *upmc_field_array(struct upmc_decoder *decoder, const json_t *record, const char *key,
			       enum upmc_need need);
uint64_t upmc_field_count(struct upmc_decoder *decoder, const json_t *record, const char *key,
			  enum upmc_need need);
const char *upmc_field_text(struct upmc_decoder *decoder, const json_t *record, const char *key,
			    enum upmc_need need);
const uint64_t *upmc_field_counts(struct upmc_decoder *decoder, const json_t *record,
				  const char *key, size_t n, enum upmc_need need);

#endif /* UPMC_RESULT_FIELDS_H */
