// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Measures while another process opens and closes every kind of perf event around the thread. */
#include <sys/mman.h>

#include "base/clock.h"
#include "pmu.h"

#define MEASUREMENTS 100000
#define SAMPLE_RATE "/proc/sys/kernel/perf_event_max_sample_rate"

/* This leaves room for one of the three pinned events. */
#define EVENTS "instructions,branches,instructions"
#define NR_EVENTS 3

/* The others are on the thread's CPU. Those left at 0 are more than enough to be multiplexed. */
#define ON_THREAD (1U << 31)

static const unsigned int neighbours[14] = {
	NEIGHBOUR_PINNED,
	NEIGHBOUR_PINNED | NEIGHBOUR_SAMPLING,
	NEIGHBOUR_SAMPLING,
	NEIGHBOUR_USER_READ,
	ON_THREAD,
	ON_THREAD | NEIGHBOUR_PINNED,
	ON_THREAD | NEIGHBOUR_SAMPLING | NEIGHBOUR_CYCLES,
};

struct churn {
	pid_t target;
	volatile bool done;
	unsigned int changes;
};

/* Fails if a neighbour has counted more than any CPU could in its time. */
static int churn(void *arg)
{
	int fds[ARRAY_SIZE(neighbours)] = {};
	struct churn *shared = arg;
	unsigned int seed = 1;

	if (pin_thread(0, 1))
		return 1;
	for (; !shared->done; shared->changes++) {
		size_t i = rand_r(&seed) % ARRAY_SIZE(neighbours);
		unsigned int kind = neighbours[i];
		struct neighbour_count count;

		usleep(rand_r(&seed) % 200);
		if (!fds[i]) {
			fds[i] = kind & ON_THREAD ? neighbour_open(kind, shared->target, -1) :
						    neighbour_open(kind, -1, 0);
			if (fds[i] < 0)
				return 2;
			continue;
		}
		if (neighbour_read(fds[i], &count) || count.value > count.running_ns * 8 + 100000)
			return 3;
		close(fds[i]);
		fds[i] = 0;
	}
	return 0;
}

static __attribute__((noinline)) int measure(struct upmc_set *set, uint64_t *counts)
{
	uint64_t before[NR_EVENTS];
	int err = upmc_read(set, before, NR_EVENTS);

	if (err)
		return err;
	spin(1);
	err = upmc_read(set, counts, NR_EVENTS);
	for (int i = 0; !err && i < NR_EVENTS; i++)
		counts[i] -= before[i];
	return err;
}

TEST_F(x86, no_value_is_wrong_without_an_error)
{
	struct churn *shared = mmap(NULL, sizeof(*shared), PROT_READ | PROT_WRITE,
				    MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	uint64_t expected[NR_EVENTS], counts[NR_EVENTS];
	unsigned int right = 0, losses = 0;
	pid_t child;

	ASSERT_NE(MAP_FAILED, shared);
	shared->target = getpid();
	ASSERT_EQ(0, take_spare_counter());
	ASSERT_OK(upmc_open(&self->set, EVENTS, MODULE_OPTS()));
	ASSERT_OK(measure(self->set, expected));
	ASSERT_LE(SPIN_LENGTH, expected[0]);

	child = spawn(churn, shared);
	while (right < MEASUREMENTS) {
		int err = measure(self->set, counts);

		if (err) {
			ASSERT_EQ(-ESTALE, err);
			losses++;
			for (int tries = 0; upmc_reset(self->set); tries++) {
				ASSERT_GT(10000, tries) TH_LOG("%s", upmc_errmsg());
				usleep(300);
			}
			continue;
		}
		for (int i = 0; i < NR_EVENTS; i++) {
			ASSERT_TRUE(count_matches(counts[i], expected[i]))
			TH_LOG("event %d of measurement %u is wrong", i, right);
		}
		/* Lets the multiplexed events onto our counters. */
		if (++right % 2000 == 0)
			usleep(5000);
	}
	shared->done = true;
	EXPECT_EQ(0, reap(child));

	TH_LOG("%u losses in %u changes of the neighbours", losses, shared->changes);
	EXPECT_LE(5, losses);
	ASSERT_OK(upmc_reset(self->set));
	EXPECT_EXACT(self->set);
}

/* A throttled event keeps its counter although that is switched off. */
TEST_F(x86, a_throttled_event_keeps_its_counter)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.config = PERF_COUNT_HW_BRANCH_INSTRUCTIONS,
		.sample_period = 16,
		.pinned = 1,
		.exclude_kernel = 1,
	};
	uint64_t before, after;
	long rate;
	int fd;

	ASSERT_EQ(0, read_setting(SAMPLE_RATE, &rate));
	ASSERT_EQ(0, write_setting(SAMPLE_RATE, 1000));
	ASSERT_EQ(0, take_spare_counter());
	fd = open_perf_event(&attr, -1, 0, -1);
	for (int i = 0; i < 10; i++) {
		EXPECT_EQ(sizeof(before), read(fd, &before, sizeof(before)));
		spin(4000);
		EXPECT_EQ(sizeof(after), read(fd, &after, sizeof(after)));
		EXPECT_GT(1000, after - before);
		EXPECT_ERROR(upmc_open(&self->set, FULL_SET, MODULE_OPTS()), ENOSPC, "only 3");
	}
	ASSERT_EQ(0, write_setting(SAMPLE_RATE, rate));
}

/*
 * Closing one event and opening another makes perf pack its events onto the lowest counters. It
 * moves a throttled one without loading the new counter, and a read before the next tick then takes
 * whatever that holds for the event's count. Returns how many of ten such reads were absurd.
 */
static int misreads_of_a_moved_event(void)
{
	struct perf_event_attr counting = {
		.size = sizeof(counting),
		.config = PERF_COUNT_HW_BRANCH_INSTRUCTIONS,
		.pinned = 1,
		.exclude_kernel = 1,
	}, sampling = counting, flexible = counting;
	int misreads = 0;

	sampling.sample_period = 16;
	/* A pinned newcomer would have perf restart the others. */
	flexible.pinned = 0;
	for (int trials = 0; trials < 10;) {
		uint64_t tick = upmc_clock_ns(CLOCK_MONOTONIC_COARSE);
		int first = open_perf_event(&counting, -1, 0, -1);
		int throttled = open_perf_event(&sampling, -1, 0, -1), next;
		uint64_t count = 0;
		bool absurd;

		spin(1000);
		close(first);
		next = open_perf_event(&flexible, -1, 0, -1);
		absurd = read(throttled, &count, sizeof(count)) > 0 && count > 1ULL << 40;
		/* A tick ends the throttling, so a trial that one fell into shows nothing. */
		if (upmc_clock_ns(CLOCK_MONOTONIC_COARSE) == tick) {
			misreads += absurd;
			trials++;
		}
		close(next);
		close(throttled);
	}
	return misreads;
}

TEST_F(x86, a_set_adds_no_misreads_of_a_moved_throttled_event)
{
	int without, with;
	long rate;

	ASSERT_EQ(0, read_setting(SAMPLE_RATE, &rate));
	ASSERT_EQ(0, write_setting(SAMPLE_RATE, 1000));
	without = misreads_of_a_moved_event();
	ASSERT_OK(upmc_open(&self->set, "instructions", MODULE_OPTS()));
	with = misreads_of_a_moved_event();
	ASSERT_EQ(0, write_setting(SAMPLE_RATE, rate));

	TH_LOG("%d misreads without a set, %d with one", without, with);
	EXPECT_LE(with, without);
	EXPECT_EXACT(self->set);
}

/* How often other CPUs have had CPU 1 run a function. */
static long calls_to_cpu_1(void)
{
	FILE *interrupts = fopen("/proc/interrupts", "re");
	char line[256], *rest;
	long calls = -1;

	while (fgets(line, sizeof(line), interrupts)) {
		rest = strstr(line, "CAL:");
		if (rest && strtol(rest + strlen("CAL:"), &rest, 10) >= 0)
			calls = strtol(rest, NULL, 10);
	}
	fclose(interrupts);
	return calls;
}

TEST_F(x86, a_reset_interrupts_no_other_cpu)
{
	long before;

	ASSERT_LE(0, start_agent());
	ASSERT_OK(upmc_open(&self->set, "instructions", MODULE_OPTS()));
	ASSERT_LE(0, neighbour_open(0, 0, -1));
	usleep(20000);
	before = calls_to_cpu_1();
	ASSERT_LT(0, before);
	for (int i = 0; i < 500; i++)
		ASSERT_OK(upmc_reset(self->set));
	EXPECT_GT(50, calls_to_cpu_1() - before);
}

TEST_HARNESS_MAIN
