// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <errno.h>
#include <link.h>
#include <malloc.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "run/launch.h"
#include "run/signals.h"
#include "util.h"

/* execvp() keeps a path on the stack, and for a script also a copy of the arguments. */
#define SPARE_STACK (256 * 1024UL)

/* All that the child reads. It cannot follow a pointer into the heap. */
static struct {
	pid_t parent;
	char *stack, *holder_stack; /* their upper ends */
	char **argv, **envp;
	int input, output;
	bool moves;
	cpu_set_t cpus;
} child;

static uintptr_t heap_start;

void launch_setup(void)
{
#ifdef M_MMAP_MAX
	/* Large blocks would get mappings of their own, which nothing lists. */
	mallopt(M_MMAP_MAX, 0);
#endif
	heap_start = (uintptr_t)sbrk(0);
}

/* Keeps the whole pages between these addresses from children. */
static void withhold(uintptr_t from, uintptr_t to)
{
	uintptr_t page = getpagesize();

	from = (from + page - 1) / page * page;
	to = to / page * page;
	if (from < to)
		madvise((void *)from, to - from,
			MADV_DONTFORK); /* NOLINT(performance-no-int-to-ptr) */
}

/* The tables of libpfm4 are a megabyte. The dynamic linker reads its section in their midst. */
static int withhold_event_tables(struct dl_phdr_info *object, size_t size, void *arg)
{
	uintptr_t from = 0, to = 0, dynamic = 0, dynamic_end = 0;

	if (!strstr(object->dlpi_name, "/libpfm.so"))
		return 0;
	for (int i = 0; i < object->dlpi_phnum; i++) {
		const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
		uintptr_t address = object->dlpi_addr + segment->p_vaddr;

		if (segment->p_type == PT_DYNAMIC) {
			dynamic = address;
			dynamic_end = address + segment->p_memsz;
		} else if (segment->p_type == PT_LOAD && segment->p_flags & PF_W) {
			from = from ?: address;
			to = address + segment->p_memsz;
		}
	}
	if (from && from <= dynamic && dynamic_end <= to) {
		withhold(from, dynamic);
		withhold(dynamic_end, to);
	}
	return 1;
}

static void *map(size_t size)
{
	void *block = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (block == MAP_FAILED)
		return NULL;
	return block;
}

/* Gives a copy outside the heap, or NULL. */
static char **copy_strings(char *const *strings)
{
	size_t nr = 0, size = sizeof(char *);
	char **copy, *text;

	for (; strings[nr]; nr++)
		size += sizeof(char *) + strlen(strings[nr]) + 1;
	copy = map(size);
	if (!copy)
		return NULL;
	text = (char *)(copy + nr + 1);
	for (size_t i = 0; i < nr; i++) {
		copy[i] = text;
		text = stpcpy(text, strings[i]) + 1;
	}
	return copy;
}

/* While this shares the child's memory, the exec need not free that, which would be timed. */
static int hold_memory(void *arg)
{
	die_with(child.parent);
	/* Its signals are blocked. */
	return pause();
}

static int become_program(void *arg)
{
	struct start *start = arg;

	/* SIGKILL is the one signal that the tool cannot pass on. */
	die_with(child.parent);
	if (child.input >= 0)
		dup2(child.input, STDIN_FILENO);
	if (child.output >= 0)
		dup2(child.output, STDOUT_FILENO);
	if (child.moves)
		sched_setaffinity(0, sizeof(child.cpus), &child.cpus);
	clone(hold_memory, child.holder_stack,
	      CLONE_VM | CLONE_PARENT | CLONE_PARENT_SETTID | SIGCHLD, NULL, &start->holder);
	environ = child.envp;
	/* This fails, but takes the page faults for the code of the real call. */
	execvp("", child.argv);
	/* The holder and the keeper should be asleep when the clock starts. */
	sched_yield();
	restore_signals();
	getrusage(RUSAGE_SELF, &start->usage);
	start->ns = clock_ns(CLOCK_MONOTONIC);
	execvp(child.argv[0], child.argv);
	start->error = errno;
	return EXIT_CANNOT_RUN;
}

int launch_prepare(const struct launch *launch)
{
	const struct program *program = launch->program;
	size_t stack_size = 2 * SPARE_STACK + program->nr_words * 16;

	for (size_t i = 0; i < program->nr_variables; i++)
		if (putenv(program->variables[i]))
			return -1;
	child.stack = map(stack_size);
	child.argv = copy_strings(program->argv);
	child.envp = copy_strings(environ);
	if (!child.stack || !child.argv || !child.envp)
		return -1;
	child.holder_stack = child.stack + SPARE_STACK;
	child.stack += stack_size;
	child.parent = getpid();
	child.input = launch->input;
	child.output = launch->output;
	if (launch->cpus) {
		child.moves = true;
		child.cpus = *launch->cpus;
	}
	withhold(heap_start, (uintptr_t)sbrk(0));
	dl_iterate_phdr(withhold_event_tables, NULL);
	return 0;
}

pid_t launch_program(struct start *start)
{
	/* A signal may kill the child before it has looked at the clock. */
	start->ns = clock_ns(CLOCK_MONOTONIC);
	/* Unlike fork(), this runs no handlers, which would miss the heap. */
	return clone(become_program, child.stack, SIGCHLD, start);
}
