// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* perf's user read, and what an ordinary user gets from perf. */
#include <kselftest_harness.h>
#include <sys/mman.h>

#include "machine.h"
#include "workload.h"

#define PARANOID "/proc/sys/kernel/perf_event_paranoid"

#ifdef __x86_64__
#define PLAIN_KNOB "/sys/bus/event_source/devices/cpu/rdpmc"
#define HYBRID_KNOB "/sys/bus/event_source/devices/cpu_core/rdpmc"
#define USER_READ_KNOB (access(HYBRID_KNOB, F_OK) ? PLAIN_KNOB : HYBRID_KNOB)
#else
#define USER_READ_KNOB SYSCTL_USER_ACCESS
#endif

#define SET_USER_READS(on)                                             \
	do {                                                           \
		if (access(USER_READ_KNOB, F_OK))                      \
			SKIP(return, "this kernel has no user reads"); \
		ASSERT_EQ(0, write_setting(USER_READ_KNOB, on));       \
	} while (0)

FIXTURE(settings)
{
	long paranoid;
	long knob;
};

static FIXTURE_SETUP(settings)
{
	ASSERT_EQ(0, read_setting(PARANOID, &self->paranoid));
	read_setting(USER_READ_KNOB, &self->knob);
}

static FIXTURE_TEARDOWN(settings)
{
	write_setting(PARANOID, self->paranoid);
	write_setting(USER_READ_KNOB, self->knob);
}

/* ARMv7's driver has no user read. */
#ifndef __arm__
static int read_without_descriptors(void *unused)
{
	struct upmc_set *set;
	uint64_t counts[2];

	if (upmc_open(&set, "instructions,cycles", NULL) || upmc_reset(set))
		return 2;
	/* The mappings keep the events alive, and read(2) has nothing left to read. */
	for (int fd = 3; fd < 64; fd++)
		close(fd);
	return measure_spin(set, 100, counts, 2) || !count_matches(counts[0], 100 * SPIN_LENGTH);
}

TEST_F(settings, the_owner_reads_without_a_system_call)
{
	SET_USER_READS(1);
	EXPECT_EQ(0, reap(spawn(read_without_descriptors, NULL)));
}

UPMC_ALWAYS_INLINE bool counts_a_spin(struct upmc_set *set, unsigned int n)
{
	uint64_t totals[5], sums[5] = { 0 };
	struct upmc_mark mark;

	if (upmc_begin(set, &mark, n))
		return false;
	spin(100);
	if (upmc_end(set, &mark, sums, n) || upmc_read_relaxed(set, totals, n))
		return false;
	return sums[n - 1] / SPIN_LENGTH == 100 && totals[n - 1] >= sums[n - 1];
}

/* Returns the first number of events that fails. More than four have a function of their own. */
static int follow_routes_without_descriptors(void *unused)
{
	struct upmc_set *set;

	if (upmc_open(&set, "instructions,instructions,instructions,instructions,instructions",
		      NULL))
		return 99;
	for (int fd = 3; fd < 64; fd++)
		close(fd);
	if (!counts_a_spin(set, 1))
		return 1;
	if (!counts_a_spin(set, 2))
		return 2;
	if (!counts_a_spin(set, 3))
		return 3;
	if (!counts_a_spin(set, 4))
		return 4;
	return counts_a_spin(set, 5) ? 0 : 5;
}

TEST_F(settings, so_does_an_owner_that_follows_the_routes)
{
	SET_USER_READS(1);
	EXPECT_EQ(0, reap(spawn(follow_routes_without_descriptors, NULL)));
}

TEST_F(settings, a_user_read_and_a_system_call_agree)
{
	struct upmc_set *set;
	uint64_t running, stopped;

	SET_USER_READS(1);
	ASSERT_OK(upmc_open(&set, "instructions", NULL));
	spin(1000);
	ASSERT_OK(upmc_reset(set));
	spin(10);
	ASSERT_OK(upmc_read(set, &running, 1));
	ASSERT_OK(upmc_stop(set));
	ASSERT_OK(upmc_read(set, &stopped, 1));
	EXPECT_LE(10 * SPIN_LENGTH, running);
	EXPECT_LE(running, stopped);
	EXPECT_GT(20 * SPIN_LENGTH, stopped);
}

TEST_F(settings, without_user_reads_counts_are_the_same)
{
	struct upmc_set *set;
	uint64_t count;

	SET_USER_READS(0);
	ASSERT_OK(upmc_open(&set, "instructions", NULL));
	ASSERT_OK(measure_spin(set, 100, &count, 1));
	EXPECT_COUNT(count, 100 * SPIN_LENGTH);
}
#endif

#ifdef __aarch64__
TEST_F(settings, losing_user_access_gives_no_signal)
{
	struct upmc_set *set;
	uint64_t count;
	long switches;

	SET_USER_READS(1);
	ASSERT_OK(upmc_open(&set, "instructions", NULL));
	SET_USER_READS(0);
	/*
	 * Perf's page names a counter until the next switch. From then on, a read gives up on the
	 * page two instructions sooner. So each of the two states is measured without a switch.
	 */
	for (int state = 0; state < 2; state++) {
		do {
			switches = thread_switches();
			ASSERT_OK(measure_spin(set, 100, &count, 1));
		} while (thread_switches() != switches);
		EXPECT_COUNT(count, 100 * SPIN_LENGTH);
		usleep(1000);
	}
}

/* With the term "long", perf uses all 64 bits of the cycle counter. */
TEST_F(settings, a_wide_counter_is_read_at_its_own_width)
{
	struct upmc_set *set;
	uint64_t running[2], stopped[2];

	SET_USER_READS(1);
	ASSERT_OK(upmc_open(&set, "instructions,cpu/event=0x11,long/", NULL));
	spin(1000);
	ASSERT_OK(upmc_read(set, running, 2));
	ASSERT_OK(upmc_stop(set));
	ASSERT_OK(upmc_read(set, stopped, 2));
	EXPECT_LE(running[1], stopped[1]);
	EXPECT_LT(stopped[1] / 2, running[1]);
}

/* An event counter has 32 bits here, of which perf uses 31 between overflows. */
TEST_F(settings, a_user_read_is_exact_across_overflows)
{
	const unsigned long rounds = (1ULL << 32) / SPIN_LENGTH + 1000;
	struct upmc_set *set;
	uint64_t count;

	SET_USER_READS(1);
	ASSERT_OK(upmc_open(&set, "instructions", NULL));
	ASSERT_OK(measure_spin(set, rounds, &count, 1));
	/* QEMU raises the overflow interrupt inside the read, which then takes a second try. */
	EXPECT_TRUE(count / SPIN_LENGTH == rounds || count_matches(count, rounds * SPIN_LENGTH))
	TH_LOG("%llu", (unsigned long long)count);
}
#endif

struct attempt {
	const char *events;
	uint32_t flags;
	long highest_level; /* of perf_event_paranoid that allows it */
};

/* Returns 0 if the attempt counts where it is allowed, and elsewhere is told what it needs. */
static int attempt_as_nobody(void *arg)
{
	const struct attempt *attempt = arg;
	long level;
	const struct upmc_opts opts = { .flags = attempt->flags };
	struct upmc_set *set;
	uint64_t count = 0;
	char remedy[80];
	int err;

	if (read_setting(PARANOID, &level) || drop_privileges())
		return 2;
	err = upmc_open(&set, attempt->events, &opts);
	snprintf(remedy, sizeof(remedy), "%s or kernel.perf_event_paranoid at %ld or less",
		 level > 2 ? "CAP_SYS_ADMIN" : "CAP_PERFMON", attempt->highest_level);
	if (level > attempt->highest_level)
		return err != -EACCES || !strstr(upmc_errmsg(), remedy);

	*(char *)mmap(NULL, 1, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) = 1;
	usleep(1000);
	return err || upmc_read(set, &count, 1) || !count;
}

TEST_F(settings, an_ordinary_user_counts_or_is_told_why_not)
{
	struct attempt attempts[] = {
		{ "instructions", 0, 2 },	 { "page-faults", 0, 2 },
		{ "task-clock", 0, 2 },		 { "context-switches", 0, 1 },
		{ "context-switches:u", 0, 1 },	 { "instructions:k", 0, 1 },
		{ "instructions", UPMC_CPU, 0 },
	};

	/* Some distributions start at a level that denies everything: Debian at 3, Ubuntu at 4. */
	for (long level = 0; level <= 2 || level <= self->paranoid; level++) {
		if (level > 2 && level < self->paranoid)
			continue;
		ASSERT_EQ(0, write_setting(PARANOID, level));
		for (size_t i = 0; i < ARRAY_SIZE(attempts); i++) {
			EXPECT_EQ(0, reap(spawn(attempt_as_nobody, &attempts[i])))
			TH_LOG("%s with flags %u at level %ld", attempts[i].events,
			       attempts[i].flags, level);
		}
	}
}

#ifdef __x86_64__
static int any_thread_as_nobody(void *unused)
{
	struct upmc_set *set;

	return drop_privileges() || upmc_open(&set, "r2000c0", NULL) != -EACCES ||
	       !strstr(upmc_errmsg(), "perf_event_paranoid at 0 or less");
}

TEST_F(settings, any_thread_is_said_to_need_level_0)
{
	/* AMD has no such bit, and perf ignores it there. */
	int refused = !strcmp(getenv("UPMC_TEST_GUEST"), "intel");

	ASSERT_EQ(0, write_setting(PARANOID, 2));
	EXPECT_EQ(!refused, reap(spawn(any_thread_as_nobody, NULL)));
}
#endif

TEST_HARNESS_MAIN
