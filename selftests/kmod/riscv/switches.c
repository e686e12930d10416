// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * A context switch before each instruction of a read, and of both ends of an interval.
 *
 * For each instruction, the subject plants one breakpoint there and measures a loop. At the
 * breakpoint the tracer runs on the same CPU: it spins, moves perf's events to other counters, and
 * works out which instruction is next. So the whole path is walked, in the library and the stubs
 * too, and each run has just one switch.
 */
#include <elf.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <sys/wait.h>

#include <kselftest_harness.h>

#include "riscv.h"
#include "successor.h"

#define NR_EVENTS 2
#define BREAKPOINT 0x9002 /* c.ebreak */
#define OWN_ROUNDS 4000
#define FOREIGN_ROUNDS 8000
/* What a switch may add, which is much less than the tracer's work. */
#define MOST_IN_KERNEL 600000
#define MOST_IN_LIBRARY 2000

enum operation {
	READ,
	BEGIN,
	END,
	NR_OPERATIONS
};

/* What the two processes share. */
static struct run {
	enum operation operation;
	uint16_t *breakpoint;
	uint16_t replaced;
	uint64_t counts[NR_EVENTS];
	int err;
} * run;

static struct upmc_set *set;
static struct upmc_mark mark;

static __attribute__((noinline)) int read_set(uint64_t *counts)
{
	return upmc_read(set, counts, NR_EVENTS);
}

static __attribute__((noinline)) int begin_interval(uint64_t *unused)
{
	return upmc_begin(set, &mark, NR_EVENTS);
}

static __attribute__((noinline)) int end_interval(uint64_t *counts)
{
	return upmc_end(set, &mark, counts, NR_EVENTS);
}

static int (*const operations[])(uint64_t *counts) = { read_set, begin_interval, end_interval };

/* The operations share code, so this comes just before the one that is to be interrupted. */
static void plant_for(enum operation operation)
{
	if (run->operation != operation)
		return;
	*run->breakpoint = BREAKPOINT;
#ifdef __riscv
	asm volatile("fence.i" ::: "memory");
#endif
}

static int measure(uint64_t *counts)
{
	uint64_t first[NR_EVENTS] = {};
	int err;

	plant_for(BEGIN);
	err = operations[run->operation == READ ? READ : BEGIN](first);
	spin(OWN_ROUNDS);
	plant_for(READ);
	plant_for(END);
	err |= operations[run->operation == READ ? READ : END](counts);
	for (int i = 0; i < NR_EVENTS; i++)
		counts[i] -= first[i];
	return err;
}

/* Stops before each run. */
static int be_subject(void)
{
	const uintptr_t page = getpagesize();

	ptrace(PTRACE_TRACEME, 0, NULL, NULL);
	for (;;) {
		uint64_t counts[NR_EVENTS] = {};

		raise(SIGSTOP);
		if (mprotect((void *)((uintptr_t)run->breakpoint & -page), page,
			     PROT_READ | PROT_WRITE | PROT_EXEC))
			return 1;
		run->replaced = *run->breakpoint;
		*(volatile uint16_t *)run->breakpoint = run->replaced;
		run->err = measure(counts);
		memcpy(run->counts, counts, sizeof(counts));
	}
}

static int resume(pid_t subject)
{
	int status;

	ptrace(PTRACE_CONT, subject, NULL, NULL);
	waitpid(subject, &status, 0);
	return WIFSTOPPED(status) ? WSTOPSIG(status) : -1;
}

/* A pinned event for the CPU gets its counter before the thread's events get theirs. */
static int move_perfs_events(void)
{
	if (!counts_user_mode("instructions", &on_perf))
		return -1;
	return neighbour_open(NEIGHBOUR_PINNED, -1, 0);
}

/* Removes the breakpoint, and gives the address of the next instruction. */
static uint64_t handle_breakpoint(pid_t subject, uint64_t *registers)
{
	struct iovec vector = { registers, 32 * sizeof(*registers) };
	long text = ptrace(PTRACE_PEEKTEXT, subject, run->breakpoint, NULL);

	text = (text & ~0xffffL) | run->replaced;
	ptrace(PTRACE_POKETEXT, subject, run->breakpoint, text);
	ptrace(PTRACE_GETREGSET, subject, NT_PRSTATUS, &vector);
	/* In place of x0, the kernel gives the program counter. */
	registers[0] = 0;
	return successor((uintptr_t)run->breakpoint, text, registers);
}

FIXTURE(switches){};

FIXTURE_VARIANT(switches)
{
	const char *events;
	const struct upmc_opts *opts;
	/* What a switch may add to the instructions. QEMU counts the breakpoint as one. */
	uint64_t most;
};

FIXTURE_VARIANT_ADD(switches, fixed){ "instructions:uk,cycles:uk", &on_module, MOST_IN_KERNEL };
FIXTURE_VARIANT_ADD(switches, programmable){ "instructions,cycles", &on_module, 1 };
FIXTURE_VARIANT_ADD(switches, mixed){ "instructions,cycles:uk", &on_module, MOST_IN_LIBRARY };
FIXTURE_VARIANT_ADD(switches, perf){ "instructions,cycles", &on_perf, MOST_IN_LIBRARY };
FIXTURE_VARIANT_ADD(switches, perf_both){ "instructions:uk,cycles:uk", &on_perf, MOST_IN_KERNEL };

static FIXTURE_SETUP(switches)
{
	ASSERT_EQ(0, pin_thread(0, 0));
	run = mmap(NULL, sizeof(*run), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	ASSERT_NE(MAP_FAILED, run);
}

static FIXTURE_TEARDOWN(switches)
{
}

static int open_and_be_subject(void *arg)
{
	const FIXTURE_VARIANT(switches) *variant = arg;

	if (run_first() || upmc_open(&set, variant->events, variant->opts))
		return 1;
	return be_subject();
}

/* Gives the least count of runs that no breakpoint interrupts. */
static uint64_t undisturbed_count(pid_t subject)
{
	static uint16_t no_code;
	uint64_t least = UINT64_MAX;

	run->breakpoint = &no_code;
	for (int i = 0; i < TRIES; i++)
		if (resume(subject) == SIGSTOP && run->counts[0] < least)
			least = run->counts[0];
	return least;
}

static void walk(struct __test_metadata *_metadata, pid_t subject, uint64_t most)
{
	uint64_t least = undisturbed_count(subject), registers[32];
	uint64_t pc = (uintptr_t)operations[run->operation], caller = 0;
	unsigned int steps = 0;
	int mover;

	ASSERT_LE(OWN_ROUNDS * SPIN_LENGTH, least);
	for (; pc != caller; steps++) {
		ASSERT_GT(500, steps);
		run->breakpoint = (uint16_t *)pc;
		ASSERT_EQ(SIGTRAP, resume(subject)) TH_LOG("at step %u", steps);
		pc = handle_breakpoint(subject, registers);
		if (!steps)
			caller = registers[1];
		spin(FOREIGN_ROUNDS);
		mover = move_perfs_events();

		ASSERT_EQ(SIGSTOP, resume(subject)) TH_LOG("at step %u", steps);
		close(mover);
		ASSERT_EQ(0, run->err) TH_LOG("at step %u", steps);
		EXPECT_BETWEEN(least, run->counts[0], least + most + overcount(least));
		if (!on_board())
			EXPECT_BETWEEN(OWN_ROUNDS * SPIN_LENGTH, run->counts[1],
				       least + MOST_IN_KERNEL);
	}
	TH_LOG("operation %d has %u instructions", run->operation, steps);
	EXPECT_LE(20, steps);
}

TEST_F(switches, give_the_right_count)
{
	pid_t subject;

	if (!counts_user_mode(variant->events, variant->opts))
		SKIP(return, "this core cannot count cycles and instructions in user mode alone");
	subject = spawn(open_and_be_subject, (void *)variant);
	ASSERT_EQ(subject, waitpid(subject, NULL, 0));
	for (run->operation = READ; run->operation < NR_OPERATIONS; run->operation++)
		walk(_metadata, subject, variant->most);
}

TEST_HARNESS_MAIN
