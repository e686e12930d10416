// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "asm/routine.h"
#include "util.h"

#define CACHE_LINE 64

static struct frame frame;
static volatile struct trace *trace;

/* Gives the middle of a zeroed area, or NULL. An access up to its own size past either end faults. */
static void *map_area(void)
{
	uint8_t *guard = mmap(NULL, 3 * AREA_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (guard == MAP_FAILED)
		return NULL;
	/* Unwritten pages would fault while they are measured, or all be the kernel's page of zeros. */
	if (mmap(guard + AREA_BYTES, AREA_BYTES, PROT_READ | PROT_WRITE,
		 MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED | MAP_POPULATE, -1, 0) == MAP_FAILED)
		return NULL;
	return guard + AREA_BYTES + AREA_BYTES / 2;
}

static void note_fault(int number, siginfo_t *info, void *context)
{
	trace->signal = number;
	trace->instruction = faulting_instruction(info, context);
	trace->address = (uintptr_t)info->si_addr;
	/* Other signals give the instruction's address, and those that a process sent give none. */
	if (number == SIGSEGV || number == SIGBUS)
		trace->has_address = info->si_code > 0 && info->si_code != SI_KERNEL;
	if (trace->latest)
		trace->places = trace->latest->places;
	_exit(EXIT_FAILURE);
}

/* The handler has a stack of its own, since the code's may be full, or its pointer lost. */
static void catch_faults(uint8_t *stack_middle)
{
	static const int faults[] = { SIGILL, SIGTRAP, SIGBUS, SIGFPE, SIGSEGV, SIGSYS };
	const stack_t stack = { .ss_sp = stack_middle - AREA_BYTES / 2, .ss_size = AREA_BYTES };
	const struct sigaction action = { .sa_sigaction = note_fault,
					  .sa_flags = SA_SIGINFO | SA_ONSTACK };

	sigaltstack(&stack, NULL);
	for (size_t i = 0; i < ARRAY_SIZE(faults); i++)
		sigaction(faults[i], &action, NULL);
}

int routines_prepare(volatile struct trace *shared)
{
	void *signal_stack = map_area();

	trace = shared;
	frame = (struct frame){ .buffers = { map_area(), map_area() }, .stack = map_area() };
	if (!signal_stack || !frame.buffers[0] || !frame.buffers[1] || !frame.stack)
		return fail("cannot map the scratch buffers: %m");
	catch_faults(signal_stack);
	return 0;
}

/* Returns the address after the piece. */
static uintptr_t put(uintptr_t place, const struct piece *piece)
{
	size_t size = piece_size(piece);

	if (size)
		memcpy((void *)place, piece->start, size);
	return place + size;
}

static struct places lay_out(uintptr_t start, const struct snippet *snippet, size_t nr_copies)
{
	const uintptr_t frame_address = (uintptr_t)&frame;
	const struct isa *isa = snippet->isa;
	struct places places = { .start = start };
	uintptr_t place;

	places.init = put(put(start, &isa->prelude), &isa->enter);
	places.init_end = put(places.init, &snippet->init);
	/* The first copy starts a cache line too. */
	place = places.init_end;
	while ((place + piece_size(&isa->fence)) % CACHE_LINE)
		place = put(place, &isa->nop);
	places.copies = put(place, &isa->fence);
	places.copies_end = places.copies;
	for (size_t i = 0; i < nr_copies; i++)
		places.copies_end = put(places.copies_end, &snippet->code);
	places.end = put(put(places.copies_end, &isa->fence), &isa->leave);
	memcpy((void *)places.end, &frame_address, sizeof(frame_address));
	return places;
}

int routine_build(struct routine *routine, const struct snippet *snippet, size_t nr_copies)
{
	const struct isa *isa = snippet->isa;
	size_t head = piece_size(&isa->prelude) + piece_size(&isa->enter);
	size_t middle = roundup(piece_size(&snippet->init) + piece_size(&isa->fence), CACHE_LINE);
	size_t tail = piece_size(&isa->fence) + piece_size(&isa->leave) + sizeof(uintptr_t);
	/* The routine starts so far in that its set-up starts a cache line. */
	size_t gap = roundup(head, CACHE_LINE) - head;
	size_t size = gap + head + middle + nr_copies * piece_size(&snippet->code) + tail;
	char *mapping =
		mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	*routine = (struct routine){ 0 };
	if (mapping == MAP_FAILED)
		return fail("cannot map %zu copies of the code: %m", nr_copies);
	routine->mapping = mapping;
	routine->mapped = size;
	routine->places = lay_out((uintptr_t)mapping + gap, snippet, nr_copies);
	routine->entry = (void (*)(struct frame *))(routine->places.start | isa->entry_bits);
	__builtin___clear_cache(mapping, mapping + size);
	if (mprotect(mapping, size, PROT_READ | PROT_EXEC))
		return fail("this system does not let the tool make code executable: %m");
	if (nr_copies)
		trace->has_copies = true;
	return 0;
}

void routine_free(struct routine *routine)
{
	trace->latest = NULL;
	if (routine->mapping)
		munmap(routine->mapping, routine->mapped);
}

void routine_call(void *routine, size_t unused)
{
	const struct routine *called = routine;

	trace->latest = called;
	trace->progress++;
	called->entry(&frame);
	trace->progress++;
}
