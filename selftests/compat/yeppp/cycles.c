// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <kselftest_harness.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <upmc/ticks.h>
#include <yepLibrary.h>

#include "machine.h"
#include "workload.h"

#define acquire yepLibrary_GetCpuCyclesAcquire
#define release yepLibrary_GetCpuCyclesRelease

_Static_assert(YepStatusOk == 0 && YepStatusNullPointer == 1 && YepStatusMisalignedPointer == 2 &&
		       YepStatusInvalidArgument == 3 && YepStatusInvalidData == 4 &&
		       YepStatusInvalidState == 5 && YepStatusUnsupportedHardware == 6 &&
		       YepStatusUnsupportedSoftware == 7 && YepStatusInsufficientBuffer == 8 &&
		       YepStatusOutOfMemory == 9 && YepStatusSystemError == 10 &&
		       YepStatusAccessDenied == 11,
	       "the statuses of Yeppp!");
_Static_assert(sizeof(Yep16u) == 2 && sizeof(Yep64u) == 8 && sizeof(Yep64f) == 8 &&
		       sizeof(YepSize) == sizeof(size_t),
	       "the types of Yeppp!");

/* What the pair should use here: "module", "perf", "ticks", or "" for nothing. */
static const char *source(void)
{
	struct upmc_set *set;
	const char *backend;

	if (!upmc_open(&set, "cycles", NULL)) {
		backend = strcmp(upmc_backend(set), "module") ? "perf" : "module";
		upmc_close(set);
		return backend;
	}
#ifdef __x86_64__
	return "ticks";
#else
	return "";
#endif
}

static bool has_known_cycles(void)
{
	if (!getenv("UPMC_TEST_EXACT") && !on_board())
		return false;
	return *source() && strcmp(source(), "ticks") != 0;
}

TEST(features_say_whether_the_pair_works)
{
	Yep64u features = 99, state = 99;
	bool has_source = *source(); /* asked first: on ARMv7, perf has one counter for cycles */

	EXPECT_EQ(YepStatusOk, yepLibrary_Init());
	EXPECT_EQ(YepStatusNullPointer, yepLibrary_GetCpuSystemFeatures(NULL));
	EXPECT_EQ(YepStatusOk, yepLibrary_GetCpuSystemFeatures(&features));
	if (has_source) {
		EXPECT_EQ(1, features & YepSystemFeatureCycleCounter);
		EXPECT_EQ(2, features & YepSystemFeatureCycleCounter64Bit);
	} else {
		EXPECT_EQ(0, features);
		EXPECT_EQ(YepStatusUnsupportedHardware, acquire(&state));
		EXPECT_EQ(99, state);
	}
	EXPECT_EQ(YepStatusOk, yepLibrary_Release());
}

FIXTURE(pair)
{
	Yep64u state, cycles;
};

static FIXTURE_SETUP(pair)
{
}

static FIXTURE_TEARDOWN(pair)
{
}

#define NEED(condition, what)                           \
	do {                                            \
		if (!(condition))                       \
			SKIP(return, "it needs " what); \
	} while (0)

TEST_F(pair, counts_the_work_and_nests)
{
	Yep64u inner;

	NEED(has_known_cycles(), "a cycle counter of a known speed");
	ASSERT_OK(acquire(&self->state));
	spin(1000);
	usleep(10000);
	ASSERT_OK(acquire(&inner));
	spin(2000);
	ASSERT_OK(release(&inner, &inner));
	ASSERT_OK(release(&self->state, &self->cycles));
	if (on_board()) {
		EXPECT_PLAUSIBLE_CYCLES(inner, 2000 * SPIN_LENGTH);
		EXPECT_PLAUSIBLE_CYCLES(self->cycles - inner, 1000 * SPIN_LENGTH);
		return;
	}
	EXPECT_LE(2000 * SPIN_LENGTH, inner);
	EXPECT_GT(2000 * SPIN_LENGTH + 1000, inner);
	EXPECT_LE(3000 * SPIN_LENGTH, self->cycles);
	EXPECT_GT(3000 * SPIN_LENGTH + 2000, self->cycles);
}

/* A board's speed is not known, so a set of the test's own says when 32 bits are past. */
static void count_past_32_bits_beside_a_set(struct __test_metadata *_metadata, Yep64u *state)
{
	struct upmc_set *set;
	uint64_t theirs = 0;
	Yep64u cycles;

	ASSERT_OK(upmc_open(&set, "cycles", NULL));
	while (theirs <= UINT32_MAX) {
		spin(100000);
		ASSERT_OK(upmc_read(set, &theirs, 1));
	}
	ASSERT_OK(release(state, &cycles));
	EXPECT_BETWEEN(theirs - theirs / 100, cycles, theirs + theirs / 100);
}

TEST_F(pair, counts_past_32_bits)
{
	const uint64_t rounds = (1ULL << 32) / SPIN_LENGTH + 100000;

	NEED(has_known_cycles() && sizeof(long) == 4 && !strcmp(source(), "module"),
	     "the module on a 32-bit machine");
	ASSERT_OK(acquire(&self->state));
	if (on_board()) {
		count_past_32_bits_beside_a_set(_metadata, &self->state);
		return;
	}
	spin(rounds);
	ASSERT_OK(release(&self->state, &self->cycles));
	EXPECT_LE(rounds * SPIN_LENGTH, self->cycles);
	EXPECT_GT(rounds * SPIN_LENGTH + 100000, self->cycles);
}

/* Cycles stand still while the thread sleeps, and the timestamp counter does not. */
TEST_F(pair, takes_the_timestamp_counter_last)
{
	uint64_t ticks = upmc_ticks_hz() / 50, before = upmc_ticks_now();

	NEED(*source(), "a counter");
	ASSERT_OK(acquire(&self->state));
	usleep(21000);
	ASSERT_OK(release(&self->state, &self->cycles));
	if (!strcmp(source(), "ticks")) {
		EXPECT_LE(ticks, self->cycles);
		EXPECT_GE(upmc_ticks_now() - before, self->cycles);
	} else {
		EXPECT_GT(1000000, self->cycles);
	}
}

TEST_F(pair, a_state_serves_once)
{
	Yep64u invented = 0x123456789;

	NEED(*source(), "a counter");
	EXPECT_EQ(YepStatusInvalidState, release(&self->state, &self->cycles));
	EXPECT_EQ(YepStatusNullPointer, acquire(NULL));
	ASSERT_OK(acquire(&self->state));
	EXPECT_EQ(YepStatusNullPointer, release(NULL, &self->cycles));
	EXPECT_EQ(YepStatusNullPointer, release(&self->state, NULL));
	ASSERT_OK(release(&self->state, &self->cycles));
	EXPECT_EQ(0, self->state);
	EXPECT_NE(0, self->cycles);

	self->cycles = 7;
	EXPECT_EQ(YepStatusInvalidState, release(&self->state, &self->cycles));
	EXPECT_EQ(YepStatusInvalidState, release(&invented, &self->cycles));
	EXPECT_EQ(7, self->cycles);
}

/* Returns 0 if the state is refused and a pair of the caller's own works. */
static int release_foreign(void *state)
{
	Yep64u own, foreign = *(Yep64u *)state, cycles;

	if (acquire(&own))
		return 1;
	spin(1000);
	return release(&foreign, &cycles) != YepStatusInvalidState || release(&own, &cycles);
}

static void *release_in_thread(void *state)
{
	return release_foreign(state) ? NULL : state;
}

static int next_descriptor(void)
{
	int fd = dup(0);

	close(fd);
	return fd;
}

TEST_F(pair, a_state_belongs_to_its_thread)
{
	pthread_t thread;
	void *result;
	int fd;

	NEED(*source(), "a counter");
	ASSERT_OK(acquire(&self->state));
	fd = next_descriptor();
	ASSERT_EQ(0, pthread_create(&thread, NULL, release_in_thread, &self->state));
	ASSERT_EQ(0, pthread_join(thread, &result));
	EXPECT_TRUE(result);
	EXPECT_EQ(fd, next_descriptor());
	EXPECT_EQ(0, reap(spawn(release_foreign, &self->state)));
	ASSERT_OK(release(&self->state, &self->cycles));
}

TEST_F(pair, library_release_frees_the_counter)
{
	int fd = next_descriptor();

	NEED(*source(), "a counter");
	ASSERT_OK(acquire(&self->state));
	ASSERT_OK(yepLibrary_Release());
	EXPECT_EQ(fd, next_descriptor());
	EXPECT_EQ(0, release_foreign(&self->state));
}

/* Strict seccomp would also switch the TSC off, hence a filter. */
static int loop_without_system_calls(void *unused)
{
	struct sock_filter only_exit[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_exit_group, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
	};
	struct sock_fprog filter = { ARRAY_SIZE(only_exit), only_exit };
	Yep64u state;
	int status;

	status = acquire(&state) || prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
		 prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter);
	for (int i = 0; i < 10000 && !status; i++)
		status = acquire(&state) || release(&state, &state) || !state;
	return (int)syscall(SYS_exit_group, status);
}

TEST_F(pair, makes_no_system_call)
{
	NEED(*source() && strcmp(source(), "perf") != 0, "a back end other than perf");
	EXPECT_EQ(0, reap(spawn(loop_without_system_calls, NULL)));
}

TEST_HARNESS_MAIN
