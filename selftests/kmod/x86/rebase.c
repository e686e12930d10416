// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Counts that would take hours to reach. A test module moves the counters ahead instead. */
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/wait.h>

#include "pmu.h"

#define TAMPER "/sys/module/tamper/parameters/add"

/* Two of these would use up the tag if the module did not move the counter back in between. */
#define LEAP (5ULL << 43)
#define SLACK 10000000

/* Adds to the register of the one counter that sets hold on this CPU. */
static int tamper(bool selector, uint64_t amount)
{
	struct upmc_abi_info info = { .size = sizeof(info) };
	unsigned int index, msr;
	int fd, written;

	if (upmc_module_info(&info))
		return -1;
	index = __builtin_ctz(info.thread_counters | info.cpu_counters);
	if (is_amd())
		msr = (selector ? 0xc0010200 : 0xc0010201) + 2 * index;
	else
		msr = (selector ? 0x186 : 0x4c1) + index;

	fd = open(TAMPER, O_WRONLY | O_CLOEXEC);
	written = dprintf(fd, "%u %llu", msr, (unsigned long long)amount);
	close(fd);
	return written < 0;
}

#define NEED_TAMPER()                                                \
	do {                                                         \
		if (access(TAMPER, W_OK))                            \
			SKIP(return, "tamper.ko is for the guests"); \
	} while (0)

TEST_F(x86, a_thread_set_counts_past_48_bits)
{
	uint64_t first, value;

	NEED_TAMPER();
	ASSERT_OK(upmc_open(&self->set, "cycles", MODULE_OPTS()));
	first = upmc_cycles_raw(self->set);
	for (uint64_t leaps = 1; leaps <= 8; leaps++) {
		ASSERT_EQ(0, tamper(false, LEAP));
		usleep(1000);
		ASSERT_OK(upmc_read(self->set, &value, 1));
		EXPECT_GT(SLACK, value - leaps * LEAP);
		EXPECT_GT(SLACK, upmc_cycles_raw(self->set) - first - leaps * LEAP);
	}
	EXPECT_EXACT(self->set);
}

#define SPAN (1ULL << 45)
#define STEPS 60

struct trial {
	uint64_t leap, at_trap, sum;
	bool in_begin, in_end;
};

static int pair_after_a_leap(void *arg)
{
	struct trial *trial = arg;
	struct upmc_mark mark;
	struct upmc_set *set;
	uint32_t head;

	if (ptrace(PTRACE_TRACEME, 0, NULL, NULL) ||
	    upmc_open(&set, "instructions", MODULE_OPTS()) || upmc_reset(set) ||
	    tamper(false, trial->leap) || upmc_read(set, &trial->at_trap, 1))
		return 1;
	head = set->page->head;
	__asm__ __volatile__("int3" ::: "memory");
	if (upmc_begin(set, &mark, 1) || upmc_end(set, &mark, &trial->sum, 1))
		return 1;
	trial->in_begin = mark.head != head;
	trial->in_end = mark.head != set->page->head;
	return 0;
}

/* Each step switches the child out, which is when the module rebases a counter that is due. */
static int step_through(struct trial *trial, uint64_t leap)
{
	pid_t child;
	int status = 0;

	*trial = (struct trial){ .leap = leap };
	child = spawn(pair_after_a_leap, trial);
	for (int step = 0; waitpid(child, &status, 0) == child && WIFSTOPPED(status); step++)
		ptrace(step < STEPS ? PTRACE_SINGLESTEP : PTRACE_CONT, child, NULL, NULL);
	return status;
}

TEST_F(x86, a_rebase_at_any_instruction_of_a_pair_changes_nothing)
{
	struct trial *trial = mmap(NULL, sizeof(*trial), PROT_READ | PROT_WRITE,
				   MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	uint64_t undisturbed, way;
	int in_begin = 0, in_end = 0;

	NEED_TAMPER();
	ASSERT_EQ(0, step_through(trial, SPAN - SLACK));
	undisturbed = trial->sum;
	way = trial->at_trap - trial->leap;
	for (int step = 0; step < STEPS; step++) {
		ASSERT_EQ(0, step_through(trial, SPAN - way - step));
		EXPECT_EQ(undisturbed, trial->sum);
		in_begin += trial->in_begin;
		in_end += trial->in_end;
	}
	EXPECT_LT(10, in_begin);
	EXPECT_LT(10, in_end);
}

TEST_F(x86, a_wipe_within_a_pair_is_an_error)
{
	struct upmc_mark mark;
	uint64_t sum = 0;

	NEED_TAMPER();
	ASSERT_OK(upmc_open(&self->set, "instructions", MODULE_OPTS()));
	ASSERT_OK(upmc_begin(self->set, &mark, 1));
	ASSERT_EQ(0, tamper(false, -(1ULL << 46)));
	EXPECT_ERROR(upmc_end(self->set, &mark, &sum, 1), ESTALE, "wiped");
	EXPECT_EQ(0, sum);
}

/* A CPU set is never switched out, so this takes the timer. */
TEST_F_TIMEOUT(x86, a_cpu_set_counts_past_its_tag, 200)
{
	uint64_t value;

	NEED_TAMPER();
	ASSERT_OK(upmc_open(&self->set, "instructions", MODULE_OPTS(.flags = UPMC_CPU)));
	for (uint64_t leaps = 1; leaps <= 3; leaps++) {
		ASSERT_EQ(0, tamper(false, LEAP));
		ASSERT_OK(upmc_read(self->set, &value, 1));
		EXPECT_GT(SLACK, value - leaps * LEAP);
		if (leaps < 3)
			sleep(61);
	}
}

TEST_F(x86, a_counter_that_runs_out_of_its_tag_is_an_error)
{
	NEED_TAMPER();
	ASSERT_OK(upmc_open(&self->set, "instructions", MODULE_OPTS()));
	ASSERT_EQ(0, tamper(false, 2 * LEAP));
	EXPECT_LOST(self->set, "upmc_reset");
	ASSERT_OK(upmc_reset(self->set));
	EXPECT_EXACT(self->set);
}

/* Perf's wipe, which leaves the selector as it is. The inline read sees it without a switch. */
TEST_F(x86, a_wiped_counter_is_an_error)
{
	NEED_TAMPER();
	ASSERT_OK(upmc_open(&self->set, "instructions", MODULE_OPTS()));
	ASSERT_EQ(0, tamper(false, -(1ULL << 46)));
	EXPECT_LOST(self->set, "wiped");
	ASSERT_OK(upmc_reset(self->set));
	EXPECT_EXACT(self->set);
}

TEST_F(x86, a_changed_selector_is_noticed_at_the_next_switch)
{
	NEED_TAMPER();
	ASSERT_OK(upmc_open(&self->set, "instructions", MODULE_OPTS()));
	ASSERT_EQ(0, tamper(true, 1));
	usleep(1000);
	EXPECT_LOST(self->set, "upmc_reset");
	ASSERT_OK(upmc_reset(self->set));
	EXPECT_EXACT(self->set);
}

int main(int argc, char **argv)
{
	int status;

	insert_module("tamper.ko");
	status = test_harness_run(argc, argv);
	remove_module("tamper");
	return status;
}
