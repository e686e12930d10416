// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* A set beside each kind of perf user: no signal, no wrong count, and perf's own counts right. */
#include <pthread.h>
#include <signal.h>
#include <sys/param.h>

#include <kselftest_harness.h>

#include "machine.h"
#include "neighbour.h"
#include "workload.h"

#define ROUNDS 2000
#define NR_FLEXIBLE 12

FIXTURE(beside)
{
	long user_access;
	bool has_sysctl;
};

static FIXTURE_SETUP(beside)
{
	ASSERT_EQ(0, pin_thread(0, 0));
	self->has_sysctl = !read_setting(SYSCTL_USER_ACCESS, &self->user_access);
	if (self->has_sysctl)
		ASSERT_EQ(0, write_setting(SYSCTL_USER_ACCESS, 1));
}

static FIXTURE_TEARDOWN(beside)
{
	if (self->has_sysctl)
		write_setting(SYSCTL_USER_ACCESS, self->user_access);
}

/* Returns 1 for an exact count, 0 for a loss that was reported, and -1 for a wrong count. */
static int judge(struct upmc_set *set, unsigned long rounds)
{
	uint64_t counts[2];
	int err = measure_preempted_spin(set, rounds, counts, 2);

	if (err == -ESTALE) {
		upmc_reset(set);
		return 0;
	}
	return !err && count_matches(counts[0], rounds * SPIN_LENGTH) ? 1 : -1;
}

/* What perf stat and perf record do: events come and go, on the reader and on its CPU. */
static int come_and_go(void *unused)
{
	static const unsigned int kinds[] = { 0, NEIGHBOUR_SAMPLING, NEIGHBOUR_CYCLES,
					      NEIGHBOUR_PINNED, NEIGHBOUR_USER_READ };
	unsigned int i;

	for (i = 0;; i++) {
		int fd = neighbour_open(kinds[i % ARRAY_SIZE(kinds)] &
						(i & 1 ? ~0U : ~NEIGHBOUR_USER_READ),
					i & 1 ? getppid() : -1, i & 1 ? -1 : 0);

		if (fd < 0)
			return 1;
		usleep(1000);
		close(fd);
		usleep(300);
	}
}

TEST_F(beside, events_that_come_and_go)
{
	/* Enough for many events to come and go, on a fast machine too. */
	int lasting = (int)(rounds_lasting(100000000) / ROUNDS);
	int tries = MAX(200, lasting);
	struct upmc_set *set;
	int i, exact = 0;
	pid_t perf;

	ASSERT_OK(upmc_open(&set, "instructions,cycles", NULL));
	perf = spawn(come_and_go, NULL);
	for (i = 0; i < tries; i++) {
		int verdict = judge(set, ROUNDS);

		ASSERT_GE(verdict, 0);
		exact += verdict;
	}
	EXPECT_EQ(-SIGKILL, kill_and_reap(perf));
	EXPECT_GE(exact, 50);
	upmc_reset(set);
	EXPECT_EQ(1, judge(set, ROUNDS));
}

/* Each open restarts perf's PMU, with no context switch to put things right afterwards. */
TEST_F(beside, events_that_the_reader_opens_itself)
{
	static const unsigned int kinds[] = { 0, NEIGHBOUR_SAMPLING, NEIGHBOUR_USER_READ };
	struct neighbour_count count;
	struct upmc_set *set;
	unsigned int i;

	ASSERT_OK(upmc_open(&set, "instructions,cycles", NULL));
	for (i = 0; i < ARRAY_SIZE(kinds); i++) {
		int fd = neighbour_open(kinds[i], 0, -1);

		ASSERT_GE(fd, 0);
		EXPECT_GE(judge(set, 10 * ROUNDS), 0);
		EXPECT_EQ(1, judge(set, 10 * ROUNDS));

		/* Perf counted all of it, or says that it did not run. */
		ASSERT_EQ(0, neighbour_read(fd, &count));
		if (count.running_ns) {
			EXPECT_GE(count.value, 20ULL * ROUNDS * SPIN_LENGTH);
			EXPECT_LT(count.value, 21ULL * ROUNDS * SPIN_LENGTH);
		} else {
			EXPECT_EQ(0, count.value);
		}
		close(fd);
		EXPECT_EQ(1, judge(set, ROUNDS));
	}
}

TEST_F(beside, flexible_events_that_fill_the_pmu)
{
	struct upmc_opts opts = { .backend = UPMC_BACKEND_MODULE };
	struct neighbour_count before, after;
	int fds[NR_FLEXIBLE], i;
	struct upmc_set *set;

	for (i = 0; i < NR_FLEXIBLE; i++) {
		fds[i] = neighbour_open(i ? 0 : NEIGHBOUR_CYCLES, -1, 0);
		ASSERT_GE(fds[i], 0);
	}
	ASSERT_OK(upmc_open(&set, "instructions,cycles", &opts));
	EXPECT_EQ(1, judge(set, 100 * ROUNDS));
	upmc_close(set);

	/* Every one of them gets its turn again. */
	for (i = 0; i < NR_FLEXIBLE; i += NR_FLEXIBLE - 1) {
		ASSERT_EQ(0, neighbour_read(fds[i], &before));
		spin_for(GUEST_OR_BOARD(100000000, 400000000));
		ASSERT_EQ(0, neighbour_read(fds[i], &after));
		EXPECT_GT(after.value, before.value);
	}
}

TEST_F(beside, pinned_events_that_fill_the_pmu)
{
	struct neighbour_count count;
	struct upmc_set *set;
	int fds[40], nr = 0, err;

	do {
		fds[nr] = neighbour_open(NEIGHBOUR_PINNED, -1, 0);
		ASSERT_GE(fds[nr], 0);
		ASSERT_EQ(0, neighbour_read(fds[nr++], &count));
	} while (count.running_ns && nr < 40);

	err = upmc_open(&set, "instructions,instructions", NULL);
	EXPECT_TRUE(err == -EBUSY || err == -ENOSPC) TH_LOG("%d: %s", err, upmc_errmsg());

	/* The attempt has cost none of them its counter. */
	close(fds[--nr]);
	while (nr--) {
		ASSERT_EQ(0, neighbour_read(fds[nr], &count));
		EXPECT_GT(count.running_ns, 0);
		close(fds[nr]);
	}
	ASSERT_OK(upmc_open(&set, "instructions,instructions", NULL));
	EXPECT_EQ(1, judge(set, ROUNDS));
}

static void *count_through_perf(void *right)
{
	struct upmc_opts opts = { .backend = UPMC_BACKEND_PERF };
	struct upmc_set *set;
	int i;

	if (upmc_open(&set, "instructions,cycles", &opts))
		return NULL;
	for (i = 0; i < 10; i++)
		*(int *)right += judge(set, 10 * ROUNDS) == 1;
	upmc_close(set);
	return NULL;
}

TEST_F(beside, a_thread_that_counts_through_perf)
{
	int i, mine = 0, theirs = 0;
	struct upmc_set *set;
	pthread_t thread;

	ASSERT_OK(upmc_open(&set, "instructions,cycles", NULL));
	ASSERT_EQ(0, pthread_create(&thread, NULL, count_through_perf, &theirs));
	for (i = 0; i < 10; i++)
		mine += judge(set, 10 * ROUNDS) == 1;
	pthread_join(thread, NULL);
	EXPECT_EQ(10, mine);
	EXPECT_EQ(10, theirs);
}

TEST_F(beside, a_write_to_perf_user_access)
{
	struct upmc_set *set;

	if (!self->has_sysctl)
		SKIP(return, "only arm64 has this setting");
	ASSERT_OK(upmc_open(&set, "instructions,cycles", NULL));
	ASSERT_EQ(0, write_setting(SYSCTL_USER_ACCESS, 0));
	EXPECT_EQ(1, judge(set, ROUNDS));
}

TEST(the_environment_chooses_the_back_end)
{
	struct upmc_opts opts = { .backend = UPMC_BACKEND_MODULE };
	struct upmc_set *set;

	setenv("UPMC_BACKEND", " Perf\n", 1);
	ASSERT_OK(upmc_open(&set, "cycles", NULL));
	EXPECT_STREQ("perf", upmc_backend(set));
	EXPECT_TRUE(strstr(upmc_fallback_reason(set), "asked for"));
	upmc_close(set);
	ASSERT_OK(upmc_open(&set, "cycles", &opts));
	EXPECT_STREQ("module", upmc_backend(set));
}

TEST_HARNESS_MAIN
