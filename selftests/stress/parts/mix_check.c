// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Checks all that a worker reads from a set. */
#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "mix.h"
#include "workload.h"

#define MAX_ROUNDS 24

bool sound(int result)
{
	/* Only x86 cannot reserve its counters, but no architecture can keep a stranger off them. */
	bool may_lose = UPMC_ARCH_PROTOCOL == UPMC_PROTOCOL_X86 || board->misdeeds;

	REQUIRE(!result || (result == -ESTALE && may_lose), "%s: %s", strerror(-result),
		upmc_errmsg());
	board->lost += !!result;
	return !result;
}

bool opened(int result)
{
	if (result != -ENOSPC && result != -EBUSY && result != -ENODEV)
		return sound(result);
	board->refused++;
	return false;
}

void close_slot(void)
{
	upmc_close(slot->set);
	*slot = (struct slot){};
}

bool open_slot(void)
{
	static const struct upmc_opts opts = { sizeof(opts), .backend = UPMC_BACKEND_MODULE };
	static const char *const lists[] = { ORACLE_EVENT, ORACLE_EVENT "," ORACLE_EVENT,
					     ORACLE_EVENT ",cycles" };
	unsigned int choice = draw(LENGTH(lists));

	*slot = (struct slot){ .nr_oracles = choice == 1 ? 2 : 1 };
	return opened(upmc_open(&slot->set, lists[choice], &opts));
}

bool read_totals(uint64_t *totals)
{
	unsigned int i, nr = upmc_num_events(slot->set);

	if (!sound(upmc_read(slot->set, totals, nr)))
		return false;
	for (i = 0; i < nr; i++) {
		REQUIRE(totals[i] >= slot->last[i], "%s went back from %" PRIu64 " to %" PRIu64,
			upmc_event_name(slot->set, i), slot->last[i], totals[i]);
		slot->last[i] = totals[i];
	}
	return true;
}

void reset_slot(void)
{
	memset(slot->last, 0, sizeof(slot->last));
	if (!sound(upmc_reset(slot->set)))
		close_slot();
}

bool measure_once(void)
{
	unsigned long rounds = 1 + draw(MAX_ROUNDS);
	uint64_t counts[NR_EVENTS];
	unsigned int i;

	if (!sound(measure_oracle(slot->set, rounds, counts, slot->nr_oracles)))
		return false;
	for (i = 0; i < slot->nr_oracles; i++)
		REQUIRE(count_matches(counts[i], rounds * ORACLE_STEP),
			"counted %" PRId64 " without an error, not %llu", counts[i],
			rounds * ORACLE_STEP);
	board->checked++;
	return true;
}

void measure_many(void)
{
	uint64_t totals[NR_EVENTS];
	unsigned int left = 1 + draw(400);

	while (left && measure_once())
		left--;
	if (left || !read_totals(totals))
		reset_slot();
}

void require_totals(const uint64_t *totals, const char *whose)
{
	uint64_t now[NR_EVENTS];

	if (read_totals(now))
		REQUIRE(!memcmp(now, totals, upmc_num_events(slot->set) * sizeof(*now)),
			"a stopped set has %" PRIu64 ", but %s %" PRIu64, now[0], whose, totals[0]);
}

void measure_some(void)
{
	int i;

	for (i = 0; i < 50; i++)
		measure_once();
}
