// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The source that counts the timestamp counter while a set is started. */
#include <stdatomic.h>
#include <stdlib.h>

#include <upmc/ticks.h>

#include "base/error.h"
#include "set/source.h"

#define RUNNING (1ULL << 63)

struct ticks_source {
	struct upmc_source source;
	unsigned int nr;
	/*
	 * A stopped source keeps its total here. A running one keeps RUNNING, and the timestamp at
	 * which its total would have been zero. It is one word, so that any thread can read and
	 * change it without a lock.
	 */
	_Atomic uint64_t state;
};

static struct ticks_source *to_ticks(struct upmc_source *source)
{
	return (struct ticks_source *)source;
}

/* Turns a total into the timestamp at which it would have been zero, and back. */
static uint64_t before_now(uint64_t state)
{
	return (upmc_ticks_now() - state) & ~RUNNING;
}

/* @running is RUNNING or 0. */
static void set_running(struct ticks_source *ticks, uint64_t running)
{
	uint64_t old = ticks->state, next;

	do {
		if ((old & RUNNING) == running)
			return;
		next = before_now(old) | running;
	} while (!atomic_compare_exchange_weak(&ticks->state, &old, next));
}

static int ticks_start(struct upmc_source *source)
{
	set_running(to_ticks(source), RUNNING);
	return 0;
}

static int ticks_stop(struct upmc_source *source)
{
	set_running(to_ticks(source), 0);
	return 0;
}

static int ticks_reset(struct upmc_source *source)
{
	struct ticks_source *ticks = to_ticks(source);
	uint64_t old = ticks->state, next;

	do {
		next = 0;
		if (old & RUNNING)
			next = upmc_ticks_now() | RUNNING;
	} while (!atomic_compare_exchange_weak(&ticks->state, &old, next));
	return 0;
}

static int ticks_read(struct upmc_source *source, uint64_t *values, bool owner)
{
	struct ticks_source *ticks = to_ticks(source);
	uint64_t total = ticks->state;

	if (total & RUNNING)
		total = before_now(total);
	for (unsigned int i = 0; i < ticks->nr; i++)
		values[i] = total;
	return 0;
}

static void ticks_close(struct upmc_source *source)
{
	free(source);
}

static const struct upmc_source_ops ticks_ops = {
	.start = ticks_start,
	.stop = ticks_stop,
	.reset = ticks_reset,
	.read = ticks_read,
	.close = ticks_close,
};

int upmc_ticks_open(struct upmc_source **source, const struct upmc_request *request)
{
	struct ticks_source *ticks = calloc(1, sizeof(*ticks));

	if (!ticks)
		return upmc_no_memory();
	ticks->source.ops = &ticks_ops;
	ticks->nr = request->nr;
	*source = &ticks->source;
	return 0;
}

void upmc_ticks_stop_at(struct upmc_source *source, uint64_t total)
{
	to_ticks(source)->state = total & ~RUNNING;
}
