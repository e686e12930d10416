// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * Uses all the inline code of <upmc.h> and the structures that the library fills in, and fails
 * unless it counts right on the given back end. It must compile against every release.
 */
#include <err.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include <upmc.h>
#include <upmc/events.h>
#include <upmc/module.h>

#define ROUNDS 1000000
/* Arm's narrow counters move into their bases after 2^30 events. */
#define PAST_A_REBASE 1200000000
/* The library's slow path takes more than this, and an inline read of one event less. */
#define INLINE_INSTRUCTIONS 40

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

#ifdef UPMC_PROCESS /* intervals came with it, in 1.1.0 */
static __attribute__((noinline)) uint64_t count_interval(struct upmc_set *set, unsigned int rounds)
{
	struct upmc_mark mark;
	uint64_t sums[2] = { 0 };

	upmc_begin(set, &mark, 2);
	while (rounds--)
		__asm__ __volatile__("nop");
	require(upmc_end(set, &mark, sums, 2) == 0);
	require(sums[1] > 0);
	return sums[0];
}
#else
#define count_interval count_loop
#endif

/* Three loops of 1, 2 and 3 times the rounds must count on a straight line. */
static void count_loops(struct upmc_set *set, uint64_t (*count)(struct upmc_set *, unsigned int))
{
	uint64_t once = count(set, ROUNDS);
	uint64_t twice = count(set, 2 * ROUNDS);
	uint64_t thrice = count(set, 3 * ROUNDS);
	/* A read that is interrupted starts again, and silicon overcounts a little. */
	uint64_t slack = getenv("UPMC_TEST_EXACT") ? 200 : ROUNDS / 100;

	require(twice > once + ROUNDS);
	require(thrice + once + slack > 2 * twice && thrice + once < 2 * twice + slack);
}

struct reading {
	struct upmc_set *set;
	uint64_t total;
};

static void *read_total(void *arg)
{
	struct reading *reading = arg;

	require(upmc_read(reading->set, &reading->total, 1) == 0);
	return NULL;
}

/* Another thread asks the kernel, which knows nothing of this program's idea of the page. */
static void agree_with_the_kernel(struct upmc_set *set)
{
	struct reading theirs = { .set = set };
	pthread_t thread;
	uint64_t ours;

	require(upmc_stop(set) == 0);
	require(upmc_read(set, &ours, 1) == 0);
	require(!pthread_create(&thread, NULL, read_total, &theirs) && !pthread_join(thread, NULL));
	require(ours == theirs.total);
	require(upmc_start(set) == 0);
}

/* A read that misunderstood the page could still be right, by always leaving it to the library. */
static void read_inline(struct upmc_set *set)
{
	uint64_t first, second, least = UINT64_MAX;

	for (int i = 0; i < 5; i++) {
		require(upmc_read(set, &first, 1) == 0 && upmc_read(set, &second, 1) == 0);
		least = second - first < least ? second - first : least;
	}
	/* A release that did not know the architecture leaves its reads to the library. */
	require(least < INLINE_INSTRUCTIONS || UPMC_ARCH_PROTOCOL == UPMC_PROTOCOL_NONE);
}

static void follow_the_page(struct upmc_set *set)
{
	struct upmc_abi_info info = { .size = sizeof(info) };

	require(upmc_module_info(&info) == 0 && info.nr_sets == 1);
	read_inline(set);
	for (int i = 0; info.protocol != UPMC_PROTOCOL_X86 && i < PAST_A_REBASE / 400; i++)
		__asm__ __volatile__(".rept 400\nnop\n.endr");
	read_inline(set);
}

static void describe_events(void)
{
	struct upmc_encoding encoding = { .size = sizeof(encoding) };
	struct upmc_pmu_info pmu = { .size = sizeof(pmu) };

	require(upmc_event_encode("r11:u", &encoding) == 0 && encoding.config == 0x11);
	require(encoding.levels == UPMC_EVENT_USER && strstr(encoding.resolved, "0x11"));
	require(upmc_core_pmu(0, &pmu) == 0 && *pmu.name);
}

int main(int argc, char **argv)
{
	struct upmc_opts opts = { .size = sizeof(opts), .flags = UPMC_STOPPED };
	struct upmc_set *set;
	uint64_t total;

	require(argc == 2);
	require(upmc_open(&set, "instructions,cycles", &opts) == 0);
	require(strcmp(upmc_backend(set), argv[1]) == 0);
	require(upmc_read(set, &total, 1) == 0 && total == 0);
	require(upmc_start(set) == 0);

	count_loops(set, count_loop);
	count_interval(set, 1); /* the loader binds the slow path at its first call */
	count_loops(set, count_interval);
	if (strcmp(argv[1], "module") == 0)
		follow_the_page(set);
	agree_with_the_kernel(set);
	describe_events();
	upmc_close(set);
	return 0;
}
