// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <math.h>
#include <string.h>

#include "result/decode_series.h"
#include "result/result.h"

/* JSON has no infinity, so null stands for it. */
static double decode_real(struct upmc_decoder *d, const json_t *record, const char *key,
			  enum upmc_need need)
{
	const json_t *json = upmc_field(d, record, key, need);

	if (!json)
		return INFINITY;
	if (!json_is_number(json))
		upmc_decode_fail(d, key, "is not a number");
	return json_number_value(json);
}

static const struct upmc_evidence *decode_evidence(struct upmc_decoder *d, const json_t *series)
{
	const json_t *json = upmc_field(d, series, "evidence", UPMC_OPTIONAL);
	struct upmc_evidence *evidence;

	if (!json)
		return NULL;
	if (!json_is_boolean(json_object_get(json, "leak")))
		upmc_decode_fail(d, "leak", "is neither true nor false");
	evidence = upmc_decode_alloc(d, 1, sizeof(*evidence));
	if (!evidence)
		return NULL;
	evidence->leak = json_is_true(json_object_get(json, "leak"));
	evidence->exact = json_is_true(json_object_get(json, "exact"));
	evidence->t = decode_real(d, json, "t", UPMC_OPTIONAL);
	evidence->difference = decode_real(d, json, "difference", UPMC_REQUIRED);
	evidence->resolution = decode_real(d, json, "resolution", UPMC_OPTIONAL);
	return evidence;
}

/* upmc_read_benchmark() tells what form they have. */
static const uint64_t *decode_counts(struct upmc_decoder *d, const json_t *series, size_t *n)
{
	const json_t *packed = upmc_field(d, series, "counts", UPMC_REQUIRED);
	uint64_t *counts;

	if (json_is_true(packed))
		upmc_decode_fail(d, "counts", "is not an array");
	if (json_is_false(packed))
		upmc_decode_count(d, packed, "counts");
	*n = json_string_length(packed) / sizeof(*counts);
	counts = upmc_decode_alloc(d, *n, sizeof(*counts));
	if (counts)
		memcpy(counts, json_string_value(packed), *n * sizeof(*counts));
	return counts;
}

struct upmc_metric *upmc_decode_series(struct upmc_decoder *d, const json_t *json, uint64_t batch)
{
	const json_t *positions = upmc_field_array(d, json, "switched", UPMC_OPTIONAL);
	size_t n;
	const uint64_t *counts = decode_counts(d, json, &n);
	struct upmc_metric *series = upmc_decode_alloc(d, 1, sizeof(*series));
	bool *switched = upmc_decode_alloc(d, n, sizeof(*switched));

	if (!series || !switched)
		return NULL;
	series->name = upmc_field_text(d, json, "name", UPMC_REQUIRED);
	series->pass = upmc_field_count(d, json, "pass", UPMC_OPTIONAL);
	series->lost = upmc_field_count(d, json, "lost", UPMC_OPTIONAL);
	series->overhead = upmc_field_count(d, json, "overhead", UPMC_REQUIRED);
	series->loop = upmc_field_count(d, json, "loop", UPMC_OPTIONAL);
	series->doubt = upmc_field_count(d, json, "doubt", UPMC_OPTIONAL);
	series->overlaps = json_is_true(json_object_get(json, "overlaps"));
	if (series->overlaps && series->loop > series->overhead)
		upmc_decode_fail(d, "loop", "is more than the overhead");
	series->evidence = decode_evidence(d, json);
	series->nr_samples = n;
	series->counts = counts;
	series->switched = switched;
	for (size_t i = 0; i < json_array_size(positions); i++) {
		uint64_t sample = upmc_decode_count(d, json_array_get(positions, i), "switched");

		if (sample < n)
			switched[sample] = true;
		else
			upmc_decode_fail(d, "switched", "names a sample that is not there");
	}
	if (d->err)
		return NULL;
	upmc_series_summarise(d->result, series, batch);
	return series;
}
