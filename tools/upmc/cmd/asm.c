// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* upmc asm: the cost of one copy of some assembly. */
#include <string.h>

#include "asm/code.h"
#include "asm/measure.h"
#include "asm/show.h"
#include "command.h"
#include "output.h"
#include "values.h"

#define MAX_COPIES 1000000
#define MAX_ROUNDS 10000
#define MAX_ROUTINE_BYTES (64 * MIB)
#define MIN_TIMEOUT_US 100000

static char *events;
static const char *init_text, *code_file, *init_file, *copies_option, *rounds_option;
static const char *timeout_option = "5s", *cpu_option, *output, *name_option;
static bool thumb;

static int check_sources(int nr_operands)
{
	if (nr_operands > 1)
		return usage_error(
			"the code must be one argument; put it in plain single quotes, as in 'nop; nop'");
	if (!nr_operands && !code_file)
		return usage_error("expected CODE or --file");
	if (nr_operands && code_file)
		return usage_error("give either CODE or --file");
	if (init_text && init_file)
		return usage_error("give either --init or --init-file");
	if (code_file && init_file && !strcmp(code_file, "-") && !strcmp(init_file, "-"))
		return usage_error("only one of --file and --init-file can be standard input");
	return 0;
}

static int choose_isa(struct snippet *snippet)
{
	if (!find_isa(false))
		return fail(
			"this command runs only on x86-64, arm64, RV64GC and ARMv7 with hardware floating point, and this upmc was built for none of those");
	snippet->isa = find_isa(thumb);
	if (!snippet->isa)
		return usage_error("--thumb is only for ARMv7");
	return 0;
}

static int parse_cpu(struct upmc_bench_opts *opts)
{
	static bool cpus[UPMC_MAX_CPUS];
	int status = parse_cpu_list("--cpu", cpu_option, cpus);

	if (status)
		return status;
	for (uint32_t cpu = 0; cpu < UPMC_MAX_CPUS; cpu++) {
		if (!cpus[cpu])
			continue;
		if (opts->flags & UPMC_BENCH_PIN)
			return usage_error("--cpu takes one CPU, not \"%s\"", cpu_option);
		opts->flags |= UPMC_BENCH_PIN;
		opts->cpu = cpu;
	}
	return 0;
}

/* Without the option, the count stays 0. */
static int parse_optional(const char *option, const char *text, unsigned int most, size_t *count)
{
	unsigned int value = 0;
	int status = 0;

	if (text)
		status = parse_count(option, text, most, &value);
	*count = value;
	return status;
}

static int parse_options(struct request *request)
{
	int status;

	if (name_option && (!*name_option || strlen(name_option) > UPMC_MAX_NAME))
		return usage_error("--name takes from 1 to %d bytes", UPMC_MAX_NAME);
	status = parse_optional("--copies", copies_option, MAX_COPIES, &request->nr_copies);
	if (status)
		return status;
	status = parse_optional("--rounds", rounds_option, MAX_ROUNDS, &request->nr_rounds);
	if (status)
		return status;
	request->opts = (struct upmc_bench_opts){ .size = sizeof(request->opts), .events = events };
	if (cpu_option) {
		status = parse_cpu(&request->opts);
		if (status)
			return status;
	}
	status = parse_time("--timeout", timeout_option, MIN_TIMEOUT_US, &request->timeout_us);
	if (status)
		return status;
	return choose_isa(&request->snippet);
}

/* Without a text or a file, the piece stays empty. */
static int obtain(struct piece *piece, struct code *code, const struct request *request,
		  const char *text, const char *file)
{
	int status = 0;

	if (text)
		status = assemble(code, request->snippet.isa, text, request->timeout_us);
	else if (file)
		status = load_code(code, request->snippet.isa, file);
	if (code->size)
		*piece = (struct piece){ code->bytes, code->bytes + code->size };
	return status;
}

static int measure_and_show(const struct request *request)
{
	size_t size = piece_size(&request->snippet.code);
	struct upmc_result *result;
	char *path;
	int status;

	if (2 * (uint64_t)request->nr_copies * size > MAX_ROUTINE_BYTES)
		return usage_error("twice %zu copies of %zu bytes are over the limit of %zu MiB",
				   request->nr_copies, size, MAX_ROUTINE_BYTES / MIB);
	status = parse_output(output, &path);
	if (status)
		return status;
	status = measure_in_child(request, &result);
	if (!status)
		status = show_result(result, path);
	free(path);
	return status;
}

static int run(int nr_operands, char **operands)
{
	struct code code = { .role = "the code" }, init = { .role = "the set-up", .is_init = true };
	const char *text = operands[0];
	struct request request = { 0 };
	char *name;
	int status;

	status = check_sources(nr_operands);
	if (status)
		return status;
	status = parse_options(&request);
	if (status)
		return status;

	name = name_from_text(text ?: code_file);
	request.name = name_option ?: name;
	status = obtain(&request.snippet.code, &code, &request, text, code_file);
	if (status)
		goto free;
	status = obtain(&request.snippet.init, &init, &request, init_text, init_file);
	if (status)
		goto free;
	status = measure_and_show(&request);
free:
	free(code.bytes);
	free(init.bytes);
	free(name);
	return status;
}

COMMAND(asm) = {
	.name = "asm",
	.operands = "CODE",
	.max_operands = ANY_NUMBER,
	.summary = "Measure one copy of some assembly",
	.details = "CODE is text for the GNU assembler, or for the one that the variable AS names. It is copied\n"
		   "N and 2N times, and the difference is measured. It may change any register but the stack\n"
		   "pointer. %rdi and %rsi, x0 and x1, or r0 and r1 start in the middle of two scratch buffers\n"
		   "of 1 MiB, and the other registers at 0. Where cycles cannot be counted, they are estimated.",
	.formats = { &csv_writer, &markdown_writer },
	.options = {
		{ "events", 'e', "LIST", "events and metrics (default: cycles and instructions)", .list = &events },
		{ "init", 'i', "CODE", "run this before each row of copies; its cost cancels", .value = &init_text },
		{ "file", 'f', "FILE", "in place of CODE, take an object or bare machine code", .value = &code_file },
		{ "init-file", 0, "FILE", "likewise in place of --init", .value = &init_file },
		{ "thumb", 0, NULL, "on ARMv7, run in Thumb state and not in Arm state", .flag = &thumb },
		{ "copies", 0, "N", "measure N and 2N copies (default: up to 512)", .value = &copies_option },
		{ "rounds", 'r', "N", "measure both this many times (default: 201, or fewer within 2 s)", .value = &rounds_option },
		{ "cpu", 'c', "N", "stay on this CPU", .value = &cpu_option },
		{ "timeout", 't', "TIME", "give up if one row of copies takes this long (default: 5s)", .value = &timeout_option },
		{ "output", 'o', "PATH", "write a result file, or a new one in a folder (PATH/)", .value = &output },
		{ "name", 'n', "NAME", "call it this in the result, and not by its text", .value = &name_option },
		{ "label", 'l', "KEY=VALUE", "record a label; may be repeated", .parse = parse_label },
	},
	.run = run,
};
