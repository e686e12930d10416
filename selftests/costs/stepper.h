/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * The Arm guests have no event for branches. So this single-steps a child through an interval, and
 * sorts the instructions between two reads of a counter by their encodings.
 */
#ifndef UPMC_BENCH_STEPPER_H
#define UPMC_BENCH_STEPPER_H

#include <elf.h>
#include <err.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

#include <upmc.h>

struct steps {
	unsigned int branches; /* taken or not, with the calls and returns */
	unsigned int calls;
};

/*
 * Each step is a context switch, which would make every read of perf's pages start again. So the
 * child goes on with copies that never change.
 */
static inline void freeze_perf_pages(void)
{
	FILE *maps = fopen("/proc/self/maps", "re");
	size_t size = getpagesize();
	char line[256];

	if (!maps)
		err(1, "/proc/self/maps");
	while (fgets(line, sizeof(line), maps)) {
		void *page = (void *)strtoul(line, NULL, 16), *copy;

		if (!strstr(line, "[perf_event]"))
			continue;
		copy = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
		if (copy == MAP_FAILED)
			err(1, "mmap");
		memcpy(copy, page, size);
		if (mremap(copy, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, page) == MAP_FAILED)
			err(1, "mremap");
	}
	fclose(maps);
}

/* The child calls this just before its interval. */
static inline void await_stepper(void)
{
	freeze_perf_pages();
	if (ptrace(PTRACE_TRACEME, 0, NULL, NULL) || raise(SIGSTOP))
		err(1, "ptrace");
}

/* Runs one instruction of the child, and returns it. */
static inline uint32_t step(pid_t child)
{
	struct user_regs_struct registers;
	struct iovec vector = { &registers, sizeof(registers) };
	uint32_t instruction;
	int status;

	if (ptrace(PTRACE_GETREGSET, child, NT_PRSTATUS, &vector))
		err(1, "ptrace");
	instruction = ptrace(PTRACE_PEEKTEXT, child, registers.pc, NULL);
	if (ptrace(PTRACE_SINGLESTEP, child, NULL, NULL) || waitpid(child, &status, 0) != child ||
	    !WIFSTOPPED(status))
		errx(1, "the child ended before its interval did");
	return instruction;
}

/* MRS of PMCCNTR_EL0 or of PMEVCNTR<n>_EL0. */
static inline bool reads_counter(uint32_t instruction)
{
	return (instruction & 0xffffffe0) == 0xd53b9d00 || (instruction & 0xfffffc00) == 0xd53be800;
}

/* The class of branches also holds the system instructions and those that raise exceptions. */
static inline bool is_branch(uint32_t instruction)
{
	return (instruction & 0x1c000000) == 0x14000000 && (instruction & 0xfe000000) != 0xd4000000;
}

/* BL or BLR. */
static inline bool is_call(uint32_t instruction)
{
	return (instruction & 0xfc000000) == 0x94000000 || (instruction & 0xfffffc1f) == 0xd63f0000;
}

/* Follows @child through an interval of @nr events, and gives the most that one of them holds. */
static inline struct steps step_through(pid_t child, unsigned int nr)
{
	struct steps so_far = { 0 }, most = { 0 }, at_begin[UPMC_MAX_EVENTS];
	unsigned int reads = 0;

	if (waitpid(child, NULL, 0) != child)
		err(1, "waitpid");
	while (reads < 2 * nr) {
		uint32_t instruction = step(child);

		so_far.branches += is_branch(instruction);
		so_far.calls += is_call(instruction);
		if (!reads_counter(instruction))
			continue;
		if (reads < nr) {
			at_begin[reads] = so_far;
		} else {
			most.branches =
				MAX(most.branches, so_far.branches - at_begin[reads - nr].branches);
			most.calls = MAX(most.calls, so_far.calls - at_begin[reads - nr].calls);
		}
		reads++;
	}
	kill(child, SIGKILL);
	waitpid(child, NULL, 0);
	return most;
}

#endif /* UPMC_BENCH_STEPPER_H */
