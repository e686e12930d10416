// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Software counters. */
#include <stdatomic.h>

#include "region/named.h"
#include "result/result.h"

struct upmc_counter {
	struct upmc_named named;
	_Atomic int64_t value;
};

static void init_counter(struct upmc_named *named)
{
	atomic_init(&((struct upmc_counter *)named)->value, 0);
}

static void copy_counters(struct upmc_snapshot *snapshot);
static void reset_counters(void);

static struct upmc_registry counters = {
	.kind = "counter",
	.size = sizeof(struct upmc_counter),
	.init = init_counter,
	.recorder = { .copy = copy_counters, .fork.in_child = reset_counters },
	.tail = &counters.first,
};

int upmc_counter_open(struct upmc_counter **counter, const char *name)
{
	struct upmc_named *named;
	int err = upmc_named_open(&counters, name, &named);

	*counter = (struct upmc_counter *)named;
	return err;
}

void upmc_counter_close(struct upmc_counter *counter)
{
	upmc_named_close((struct upmc_named *)counter);
}

int64_t upmc_counter_add(struct upmc_counter *counter, int64_t amount)
{
	uint64_t before = atomic_fetch_add_explicit(&counter->value, amount, memory_order_relaxed);

	return (int64_t)(before + amount);
}

int64_t upmc_counter_value(const struct upmc_counter *counter)
{
	return counter->value;
}

void upmc_counter_reset(struct upmc_counter *counter)
{
	counter->value = 0;
}

static void copy_counters(struct upmc_snapshot *snapshot)
{
	struct upmc_result *result = snapshot->result;
	const struct upmc_counter_result **tail = &result->counters;

	if (snapshot->kind == UPMC_SNAPSHOT_PARENT)
		return;
	for (struct upmc_named *named = counters.first; named; named = named->next) {
		struct upmc_counter_result *copy = upmc_result_alloc(result, 1, sizeof(*copy));

		if (!copy)
			return;
		copy->name = upmc_result_text(result, named->name);
		copy->value = upmc_counter_value((struct upmc_counter *)named);
		upmc_append(tail, copy);
	}
}

static void reset_counters(void)
{
	upmc_named_reset(&counters);
}
