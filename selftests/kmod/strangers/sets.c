// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* After another tool has written the PMU, a new set is right, and an open one is right or lost. */
#include <sys/mman.h>

#include <kselftest_harness.h>

#include <upmc/module.h>

#include "neighbour.h"
#include "stranger.h"
#include "watch.h"
#include "workload.h"

#define EVENTS ORACLE_EVENT ",cycles"
#define ROUNDS 400
#define LONG_ROUNDS 4000
/* The tool spins for a third of these before its misdeed, and for the rest after it. */
#define TOOL_ROUNDS (3UL * LONG_ROUNDS)

enum {
	ORACLE,
	CYCLES,
	NR_EVENTS
};

/* These are exit statuses too, beside which reap() gives a signal as a negative number. */
enum verdict {
	RIGHT,
	LOST,
	WRONG,
	FAILED
};

#define EXPECT_RIGHT(verdict, misdeed) EXPECT_EQ(RIGHT, (int)(verdict)) TH_LOG("after %s", misdeed)

#define EXPECT_RIGHT_OR_LOST(verdict, misdeed)                     \
	do {                                                       \
		int verdict_ = (verdict);                          \
		EXPECT_TRUE(verdict_ == RIGHT || verdict_ == LOST) \
		TH_LOG("verdict %d after %s", verdict_, misdeed);  \
	} while (0)

static const struct upmc_opts on_module = { sizeof(on_module), .backend = UPMC_BACKEND_MODULE };

/* Where instructions are not exact, cycles follow the host's clock, and need only move. */
static uint64_t least_cycles(unsigned long rounds)
{
	const char *exact = getenv("UPMC_TEST_EXACT");

	if (on_board())
		return rounds * SPIN_LENGTH / MOST_INSTRUCTIONS_PER_CYCLE;
	if (exact && !strcmp(exact, "1"))
		return rounds * SPIN_LENGTH / 10 * 9;
	return 1;
}

static enum verdict verdict_on_error(int err)
{
	if (err == -ESTALE && strstr(upmc_errmsg(), "another tool"))
		return LOST;
	return FAILED;
}

/* Counts some work. The totals must go on from @last, where this leaves the new ones. */
static enum verdict judge(struct upmc_set *set, uint64_t *last)
{
	uint64_t first[NR_EVENTS], middle[NR_EVENTS], counted;
	int err;

	err = upmc_read(set, first, NR_EVENTS);
	if (err)
		return verdict_on_error(err);
	if (first[ORACLE] < last[ORACLE] || first[CYCLES] < last[CYCLES])
		return WRONG;

	err = measure_oracle(set, ROUNDS, &counted, 1);
	if (!err)
		err = upmc_read(set, middle, NR_EVENTS);
	spin(ROUNDS);
	if (!err)
		err = upmc_read(set, last, NR_EVENTS);
	if (err)
		return verdict_on_error(err);
	if (!count_matches(counted, ROUNDS * ORACLE_STEP) || last[ORACLE] < first[ORACLE] + counted)
		return WRONG;
	if (middle[CYCLES] < first[CYCLES] || last[CYCLES] < middle[CYCLES] + least_cycles(ROUNDS))
		return WRONG;
	return RIGHT;
}

static enum verdict judge_from_zero(struct upmc_set *set)
{
	uint64_t totals[NR_EVENTS] = {};

	return judge(set, totals);
}

static enum verdict judge_after_reset(struct upmc_set *set)
{
	if (upmc_reset(set))
		return FAILED;
	return judge_from_zero(set);
}

/* Another process, which runs on its parent's CPU while the parent sleeps. */
struct tool {
	const char *where, *misdeed;
	bool then_perf; /* it then opens a perf event, for which perf restarts the PMU */
};

static int be_tool(void *arg)
{
	const struct tool *tool = arg;

	spin(TOOL_ROUNDS / 3);
	if (commit(tool->where, tool->misdeed))
		return 1;
	spin(TOOL_ROUNDS - TOOL_ROUNDS / 3);
	return tool->then_perf && neighbour_open(NEIGHBOUR_CYCLES, 0, -1) < 0;
}

#define RUN_TOOL(...) ASSERT_EQ(0, reap(spawn(be_tool, &(struct tool){ .where = __VA_ARGS__ })))

/* What a test shares with a reader that never sleeps, and has a CPU of its own if there are two. */
struct stage {
	_Atomic bool reading, over;
	bool resets; /* the reader keeps resetting its set */
};

static int last_cpu(void)
{
	return (int)sysconf(_SC_NPROCESSORS_ONLN) - 1;
}

static pid_t start_reader(int (*reader)(void *stage), struct stage *stage)
{
	siginfo_t info = {};
	pid_t pid;

	stage->reading = false;
	stage->over = false;
	pid = spawn(reader, stage);
	while (!stage->reading && !info.si_pid) {
		usleep(1000);
		waitid(P_PID, pid, &info, WEXITED | WNOHANG | WNOWAIT);
	}
	return pid;
}

static int end_reader(pid_t pid, struct stage *stage)
{
	stage->over = true;
	return reap(pid);
}

static int read_set(void *arg)
{
	uint64_t totals[NR_EVENTS] = {};
	struct stage *stage = arg;
	enum verdict verdict;
	struct upmc_set *set;
	bool over;

	if (pin_thread(0, last_cpu()) || upmc_open(&set, EVENTS, &on_module))
		return FAILED;
	do {
		over = stage->over;
		if (stage->resets)
			verdict = judge_after_reset(set);
		else
			verdict = judge(set, totals);
		stage->reading = true;
	} while (!over && verdict <= LOST);
	if (verdict == LOST && judge_after_reset(set) != RIGHT)
		return FAILED;
	return verdict;
}

FIXTURE(stranger)
{
	char *misdeeds[MAX_MISDEEDS];
	struct stage *stage;
};

static FIXTURE_SETUP(stranger)
{
	self->stage = mmap(NULL, sizeof(*self->stage), PROT_READ | PROT_WRITE,
			   MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	ASSERT_NE(MAP_FAILED, self->stage);
	ASSERT_EQ(0, pin_thread(0, 0));
	ASSERT_EQ(0, load_stranger("stranger.ko", self->misdeeds));
	ASSERT_NE(NULL, self->misdeeds[0]);
}

static FIXTURE_TEARDOWN(stranger)
{
	if (!ON_X86)
		EXPECT_EQ(0, upmc_open_cycles(false));
	EXPECT_EQ(0, unload_stranger());
}

TEST_F(stranger, a_new_set_is_right)
{
	struct upmc_set *set, *access;

	for (char **misdeed = self->misdeeds; *misdeed; misdeed++) {
		ASSERT_EQ(0, commit(ALL_CPUS, *misdeed));
		ASSERT_OK(upmc_open(&set, EVENTS, &on_module));
		EXPECT_RIGHT(judge_from_zero(set), *misdeed);
		upmc_close(set);
	}

	/* On Arm, only a thread with such a set of its own may make the oracle count. */
	ASSERT_OK(upmc_open(&access, ORACLE_EVENT, &on_module));
	for (char **misdeed = self->misdeeds; *misdeed; misdeed++) {
		RUN_TOOL(ALL_CPUS, *misdeed);
		ASSERT_OK(open_cpu_set(&set, EVENTS, 0, 0));
		EXPECT_RIGHT(judge_from_zero(set), *misdeed);
		upmc_close(set);
	}
}

TEST_F(stranger, while_the_thread_sleeps)
{
	for (char **misdeed = self->misdeeds; *misdeed; misdeed++) {
		uint64_t totals[NR_EVENTS] = {};
		struct upmc_set *set;

		ASSERT_OK(upmc_open(&set, EVENTS, &on_module));
		ASSERT_EQ(RIGHT, judge(set, totals));
		RUN_TOOL(ALL_CPUS, *misdeed);
		EXPECT_RIGHT_OR_LOST(judge(set, totals), *misdeed);
		EXPECT_RIGHT(judge_after_reset(set), *misdeed);
		upmc_close(set);
	}
}

static void await_switch(struct upmc_set *set)
{
	for (uint64_t before = upmc_switches(set); upmc_switches(set) == before;)
		usleep(1000);
}

/* No IPI tells of this one, so it is for the next switch to see that work has gone uncounted. */
TEST_F(stranger, called_by_the_thread_itself)
{
	for (char **misdeed = self->misdeeds; *misdeed; misdeed++) {
		uint64_t totals[NR_EVENTS] = {};
		struct upmc_set *set;

		ASSERT_OK(upmc_open(&set, EVENTS, &on_module));
		ASSERT_EQ(RIGHT, judge(set, totals));
		await_switch(set);
		ASSERT_EQ(0, commit(THIS_CPU, *misdeed));
		spin(LONG_ROUNDS);
		totals[CYCLES] += least_cycles(LONG_ROUNDS);
		await_switch(set);
		EXPECT_RIGHT_OR_LOST(judge(set, totals), *misdeed);
		EXPECT_RIGHT(judge_after_reset(set), *misdeed);
		upmc_close(set);
	}
}

TEST_F(stranger, while_the_thread_reads_inline)
{
	for (char **misdeed = self->misdeeds; *misdeed; misdeed++) {
		pid_t reader = start_reader(read_set, self->stage);

		ASSERT_EQ(0, commit(ALL_CPUS, *misdeed));
		EXPECT_RIGHT_OR_LOST(end_reader(reader, self->stage), *misdeed);
	}
}

/* The last count that the module has seen is then zero, so a zeroed counter is no lower. */
/* On RISC-V no register can be written behind the firmware's back. */
#ifndef __riscv
TEST_F(stranger, just_after_a_reset)
{
	self->stage->resets = true;
	for (int i = 0; i < 8; i++) {
		pid_t reader = start_reader(read_set, self->stage);

		ASSERT_EQ(0, commit(ALL_CPUS, "zero-counters"));
		EXPECT_RIGHT_OR_LOST(end_reader(reader, self->stage), "zero-counters");
	}
}
#endif

/* What a stopped set says must not change, and it must count again once it is started. */
static enum verdict judge_stopped(struct upmc_set *set, uint64_t *last)
{
	uint64_t totals[NR_EVENTS];
	int err;

	err = upmc_read(set, totals, NR_EVENTS);
	if (!err && memcmp(totals, last, sizeof(totals)) != 0)
		return WRONG;
	if (!err)
		err = upmc_start(set);
	if (err)
		return verdict_on_error(err);
	return judge(set, last);
}

TEST_F(stranger, while_a_set_is_stopped)
{
	struct upmc_set *set, *access;

	ASSERT_OK(upmc_open(&access, ORACLE_EVENT, &on_module));
	for (int of_cpu = 0; of_cpu < 2; of_cpu++) {
		for (char **misdeed = self->misdeeds; *misdeed; misdeed++) {
			uint64_t totals[NR_EVENTS];

			if (of_cpu) {
				ASSERT_OK(open_cpu_set(&set, EVENTS, 0, 0));
			} else {
				ASSERT_OK(upmc_open(&set, EVENTS, &on_module));
			}
			ASSERT_EQ(RIGHT, judge_from_zero(set));
			ASSERT_OK(upmc_stop(set));
			ASSERT_OK(upmc_read(set, totals, NR_EVENTS));
			RUN_TOOL(ALL_CPUS, *misdeed);
			EXPECT_RIGHT_OR_LOST(judge_stopped(set, totals), *misdeed);
			upmc_close(set);
		}
	}
}

/*
 * Nothing reads the set until the end, when a zeroed counter has long passed its last known value.
 * Stopping the set, and a perf event, each rewrite registers that the stranger has changed.
 */
TEST_F(stranger, on_the_cpu_of_a_cpu_set)
{
	enum {
		READ,
		STOP,
		PERF,
		NR_ENDINGS
	};
	struct upmc_set *set, *access;

	ASSERT_OK(upmc_open(&access, ORACLE_EVENT, &on_module));
	for (int ending = READ; ending < NR_ENDINGS; ending++) {
		for (char **misdeed = self->misdeeds; *misdeed; misdeed++) {
			uint64_t least[NR_EVENTS] = { [CYCLES] = least_cycles(TOOL_ROUNDS) };

			if (!ON_ARM)
				least[ORACLE] = TOOL_ROUNDS * SPIN_LENGTH;
			ASSERT_OK(open_cpu_set(&set, EVENTS, 0, 0));
			RUN_TOOL(THIS_CPU, *misdeed, ending == PERF);
			if (ending == STOP) {
				upmc_stop(set);
				upmc_start(set);
			}
			EXPECT_RIGHT_OR_LOST(judge(set, least), *misdeed);
			EXPECT_RIGHT(judge_after_reset(set), *misdeed);
			upmc_close(set);
		}
	}
}

TEST_F(stranger, ordinary_ipis_and_perf_events_lose_nothing)
{
	struct upmc_set *set;
	uint64_t total;
	pid_t reader;

	ASSERT_OK(open_cpu_set(&set, ORACLE_EVENT, last_cpu(), 0));
	reader = start_reader(read_set, self->stage);
	for (int i = 0; i < 3; i++) {
		int on_thread = neighbour_open(NEIGHBOUR_CYCLES, reader, -1);
		int on_cpu = neighbour_open(NEIGHBOUR_CYCLES, -1, last_cpu());

		ASSERT_LE(0, on_thread);
		ASSERT_LE(0, on_cpu);
		ASSERT_EQ(0, commit(ALL_CPUS, "nothing"));
		usleep(2000);
		close(on_thread);
		close(on_cpu);
	}
	EXPECT_EQ(RIGHT, end_reader(reader, self->stage));
	ASSERT_OK(upmc_read(set, &total, 1));
	EXPECT_LE(2 * ROUNDS * ORACLE_STEP, total);
}

#ifndef __x86_64__
static int judge_open_cycles(void *unused)
{
	uint32_t before = bare_read();

	spin(LONG_ROUNDS);
	if ((uint32_t)bare_read() - before < least_cycles(LONG_ROUNDS))
		return WRONG;
	return RIGHT;
}

static int read_open_cycles(void *arg)
{
	struct stage *stage = arg;

	if (pin_thread(0, last_cpu()))
		return FAILED;
	while (!stage->over) {
		bare_read();
		stage->reading = true;
	}
	return judge_open_cycles(NULL);
}

TEST_F(stranger, open_cycles_run_again)
{
	ASSERT_OK(upmc_open_cycles(true));
	for (char **misdeed = self->misdeeds; *misdeed; misdeed++) {
		pid_t reader = start_reader(read_open_cycles, self->stage);

		RUN_TOOL(ALL_CPUS, *misdeed);
		EXPECT_RIGHT(end_reader(reader, self->stage), *misdeed);
		EXPECT_RIGHT(reap(spawn(judge_open_cycles, NULL)), *misdeed);
	}
}
#endif

TEST_HARNESS_MAIN
