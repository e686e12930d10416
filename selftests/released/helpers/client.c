// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Uses all the inline code of <upmc.h>, and fails unless it counts right on the given back end. */
#include <err.h>
#include <stdlib.h>
#include <string.h>

#include <upmc.h>

#define ROUNDS 1000000

#define require(condition)                                                       \
	do {                                                                     \
		if (!(condition))                                                \
			errx(1, "not true: %s (%s)", #condition, upmc_errmsg()); \
	} while (0)

static __attribute__((noinline)) uint64_t count_loop(struct upmc_set *set, unsigned int rounds)
{
	uint64_t before[2], after[2], cycles = upmc_cycles_raw(set);

	require(upmc_read(set, before, 2) == 0);
	while (rounds--)
		__asm__ __volatile__("nop");
	require(upmc_read_relaxed(set, after, 2) == 0);
	require(after[1] > before[1]);
	require(upmc_cycles_raw(set) > cycles);
	return after[0] - before[0];
}

int main(int argc, char **argv)
{
	struct upmc_opts opts = { .size = sizeof(opts), .flags = UPMC_STOPPED };
	uint64_t once, twice, thrice, slack;
	struct upmc_set *set;

	require(argc == 2);
	require(upmc_open(&set, "instructions,cycles", &opts) == 0);
	require(strcmp(upmc_backend(set), argv[1]) == 0);
	require(upmc_read(set, &once, 1) == 0 && once == 0);
	require(upmc_start(set) == 0);

	once = count_loop(set, ROUNDS);
	twice = count_loop(set, 2 * ROUNDS);
	thrice = count_loop(set, 3 * ROUNDS);
	/* A read that is interrupted starts again, and silicon overcounts a little. */
	slack = getenv("UPMC_TEST_EXACT") ? 200 : ROUNDS / 100;
	require(twice > once + ROUNDS);
	require(thrice + once + slack > 2 * twice && thrice + once < 2 * twice + slack);
	upmc_close(set);
	return 0;
}
