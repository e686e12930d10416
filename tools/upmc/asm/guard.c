// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The code may do anything to its process, so it gets one of its own. This says what became of that. */
#include <inttypes.h>
#include <sys/mman.h>
#include <unistd.h>

#include "asm/child.h"
#include "asm/measure.h"
#include "util.h"

struct guard {
	const struct request *request;
	struct trace *trace;
	int result_fd;
};

static int run(void *arg)
{
	const struct guard *guard = arg;
	int status = routines_prepare(guard->trace);

	if (!status)
		status = measure(guard->request, guard->result_fd);
	guard->trace->finished = true;
	return status;
}

static const char *culprit(const struct trace *trace)
{
	if (trace->has_copies)
		return "the code";
	return "the set-up";
}

static bool is_between(uintptr_t start, uintptr_t address, uintptr_t end)
{
	return start <= address && address < end;
}

/* Gives NULL if the instruction was neither the code's nor the set-up's. */
static char *describe_place(const struct trace *trace, const struct snippet *snippet)
{
	const struct places *places = &trace->places;
	size_t size = piece_size(&snippet->code), offset = trace->instruction - places->copies;

	if (is_between(places->init, trace->instruction, places->init_end))
		return text_printf("at offset %zu of the set-up",
				   (size_t)(trace->instruction - places->init));
	if (is_between(places->copies, trace->instruction, places->copies_end))
		return text_printf("at offset %zu of the code, in copy %zu", offset % size,
				   offset / size + 1);
	return NULL;
}

static void explain_fault(const struct trace *trace, const struct snippet *snippet)
{
	char *name = describe_signal(trace->signal), *place = describe_place(trace, snippet);

	if (place && trace->has_address)
		print_error("%s %s, for the address 0x%" PRIxPTR
			    "; %s point to the middle of scratch buffers of %zu KiB",
			    name, place, trace->address, snippet->isa->pointers, AREA_BYTES / 1024);
	else if (place && trace->signal == SIGILL)
		print_error("%s %s; this CPU lacks that instruction, or keeps it from user mode",
			    name, place);
	else if (place)
		print_error("%s %s", name, place);
	else if (trace->progress % 2)
		print_error("%s at 0x%" PRIxPTR
			    ", outside %s; it must run on to its end, and not return or jump away",
			    name, trace->instruction, culprit(trace));
	else
		print_error(
			"%s outside the code, which may have damaged its process; \"upmc check\" tests the reading of the counters",
			name);
	free(place);
	free(name);
}

static void explain(const struct guard *guard, const struct child_end *end)
{
	const struct trace *trace = guard->trace;

	if (trace->signal) {
		explain_fault(trace, &guard->request->snippet);
	} else if (end->timed_out) {
		print_error(
			"%s did not finish within %g s; it may loop without end, or else --timeout allows more",
			culprit(trace), (double)guard->request->timeout_us / 1e6);
	} else if (end->signal) {
		char *name = describe_signal(end->signal);

		print_error("the process that ran %s died of %s", culprit(trace), name);
		free(name);
	} else if (trace->progress % 2) {
		print_error("%s ended its process, with the status %d; it must run on to its end",
			    culprit(trace), end->status);
	} else {
		print_error("the measuring process ended early, with the status %d", end->status);
	}
}

int measure_in_child(const struct request *request, struct upmc_result **result)
{
	struct trace *trace = mmap(NULL, sizeof(*trace), PROT_READ | PROT_WRITE,
				   MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	struct guard guard = { .request = request, .trace = trace, .result_fd = open_nameless() };
	struct child child = { .run = run,
			       .arg = &guard,
			       .input = -1,
			       .output = -1,
			       .timeout_us = request->timeout_us };
	FILE *file = must(fdopen(guard.result_fd, "r"));
	int status = EXIT_FAILURE;
	struct child_end end;

	if (trace == MAP_FAILED)
		out_of_memory();
	child.progress = &trace->progress;
	end = supervise(&child);
	rewind(file);
	if (!trace->finished || end.signal)
		explain(&guard, &end);
	else if (end.status)
		status = end.status;
	else if (upmc_result_read(result, file, "the measuring process's result"))
		print_error("%s", upmc_errmsg());
	else
		status = 0;
	fclose(file);
	munmap(trace, sizeof(*trace));
	return status;
}
