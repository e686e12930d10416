// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* upmc check: on each CPU, upmc's counts against loops of known length and against perf's. */
#include <errno.h>
#include <inttypes.h>
#include <sched.h>
#include <stdarg.h>
#include <string.h>

#include <upmc.h>

#include "check.h"
#include "command.h"
#include "facts.h"

/* Cycles differ from run to run, most of all beside a busy sibling thread. */
#define CYCLES_FACTOR 2.5
#define MAX_CPUS 8192

static const struct loop loops[] = {
	{ .name = "short", .rounds = 40, .repeats = 20 },
	{ .name = "long", .rounds = 80000, .repeats = 5 },
	{ .name = "sleep", .rounds = 4000, .repeats = 5, .sleeps = true },
	{ .name = "wrap",
	  .rounds = (1ULL << 32) / LOOP_LENGTH + 4000,
	  .repeats = 1,
	  .first_cpu_only = true },
};

#define LONG_LOOP 1
#define NR_LOOPS ARRAY_SIZE(loops)

static bool quick;

/* What upmc or perf gave on one CPU. */
struct run {
	size_t nr_done; /* loops */
	struct loop_result results[NR_LOOPS];
	double read_ticks[2]; /* of its quicker and its slower read; 0 if not measured */
};

struct cpu_check {
	int cpu;
	size_t nr_loops;
	const char *backend;
	struct run upmc;
	struct run perf;
	json_t *failures;
	json_t *notes;
};

static __attribute__((format(printf, 2, 3))) void remark(json_t *list, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	json_array_append_new(list, json_vsprintf(format, args));
	va_end(args);
}

static int run_loops(struct counter *counter, struct run *run, size_t nr_loops)
{
	int err = 0;

	while (!err && run->nr_done < nr_loops) {
		err = run_loop(counter, &loops[run->nr_done], &run->results[run->nr_done]);
		run->nr_done += !err;
	}
	return err;
}

static void run_upmc(struct cpu_check *check)
{
	struct counter counter;

	if (!counter_open_upmc(&counter))
		check->backend = upmc_backend(counter.set);
	if (!check->backend || run_loops(&counter, &check->upmc, check->nr_loops)) {
		remark(check->failures, "%s", upmc_errmsg());
	} else {
		if (upmc_fallback_reason(counter.set))
			remark(check->notes, "the module was not checked: %s",
			       upmc_fallback_reason(counter.set));
		check->upmc.read_ticks[0] = time_reads(&counter, read_upmc_relaxed);
		check->upmc.read_ticks[1] = time_reads(&counter, read_upmc);
	}
	upmc_close(counter.set);
}

/* This waits until upmc's set is closed, because on x86 that keeps perf off the thread. */
static void run_perf(struct cpu_check *check)
{
	struct counter counter;
	int err = counter_open_perf(&counter);

	if (!err)
		err = run_loops(&counter, &check->perf, check->nr_loops);
	if (!err && counter.page)
		check->perf.read_ticks[0] = time_reads(&counter, read_perf_page);
	if (!err)
		check->perf.read_ticks[1] = time_reads(&counter, read_perf_syscall);
	if (err)
		remark(check->notes, "not compared with perf, which cannot count here: %s",
		       strerror(-err));
	counter_close_perf(&counter);
}

static uint64_t expected(const struct loop *loop)
{
	return (uint64_t)loop->rounds * LOOP_LENGTH;
}

static void judge_instructions(struct cpu_check *check, const char *who, const struct run *run)
{
	for (size_t i = 0; i < run->nr_done; i++) {
		int64_t allowed =
			OVERCOUNT_ALLOWED + (int64_t)(expected(&loops[i]) / OVERCOUNT_ONE_IN);
		int64_t error = run->results[i].worst_error;

		if (error < -UNDERCOUNT_ALLOWED || error > allowed)
			remark(check->failures,
			       "%s miscounted the %s loop of %" PRIu64 " instructions by %+" PRId64
			       "; allowed are -%d to +%" PRId64,
			       who, loops[i].name, expected(&loops[i]), error, UNDERCOUNT_ALLOWED,
			       allowed);
	}
}

static void judge_cycles(struct cpu_check *check)
{
	double ours = (double)check->upmc.results[LONG_LOOP].cycles;
	double theirs = (double)check->perf.results[LONG_LOOP].cycles;
	double per_instruction = ours / (double)expected(&loops[LONG_LOOP]);

	if (check->upmc.nr_done <= LONG_LOOP)
		return;
	if (per_instruction < 1.0 / 32 || per_instruction > 100)
		remark(check->failures,
		       "upmc counted %.0f cycles for %" PRIu64 " instructions, which no CPU takes",
		       ours, expected(&loops[LONG_LOOP]));
	else if (check->perf.nr_done > LONG_LOOP &&
		 (ours > theirs * CYCLES_FACTOR || theirs > ours * CYCLES_FACTOR))
		remark(check->failures, "upmc counted %.0f cycles for the long loop, and perf %.0f",
		       ours, theirs);
}

/* Converts at the clock rate that this run saw in the long loop. */
static json_t *cost_in_cycles(const struct run *run, int read)
{
	const struct loop_result *pace = &run->results[LONG_LOOP];

	if (!run->read_ticks[read] || !pace->ticks)
		return json_null();
	return json_integer(
		(json_int_t)(run->read_ticks[read] * (double)pace->cycles / (double)pace->ticks +
			     0.5));
}

static json_t *describe_result(const struct run *run, size_t loop)
{
	if (loop >= run->nr_done)
		return json_null();
	return json_pack("{sIsI}", "error", (json_int_t)run->results[loop].worst_error, "cycles",
			 (json_int_t)run->results[loop].cycles);
}

static json_t *describe(const struct cpu_check *check)
{
	json_t *results = json_array();

	for (size_t i = 0; i < check->nr_loops; i++)
		json_array_append_new(results,
				      json_pack("{sssIsoso}", "name", loops[i].name, "instructions",
						(json_int_t)expected(&loops[i]), "upmc",
						describe_result(&check->upmc, i), "perf",
						describe_result(&check->perf, i)));
	return json_pack(
		"{sisosbsos{sosososo}soso}", "cpu", check->cpu, "backend",
		json_text(check->backend), "passed", !json_array_size(check->failures), "loops",
		results, "read_cycles", "upmc_read_relaxed", cost_in_cycles(&check->upmc, 0),
		"upmc_read", cost_in_cycles(&check->upmc, 1), "perf_page",
		cost_in_cycles(&check->perf, 0), "perf_syscall", cost_in_cycles(&check->perf, 1),
		"failures", check->failures, "notes", check->notes);
}

static json_t *check_cpu(int cpu, bool wrap)
{
	struct cpu_check check = { .cpu = cpu, .failures = json_array(), .notes = json_array() };
	cpu_set_t only[MAX_CPUS / CPU_SETSIZE] = { 0 };

	while (check.nr_loops < NR_LOOPS && (wrap || !loops[check.nr_loops].first_cpu_only))
		check.nr_loops++;
	CPU_SET_S(cpu, sizeof(only), only);
	if (sched_setaffinity(0, sizeof(only), only)) {
		remark(check.failures, "cannot run on this CPU: %s", strerror(errno));
		return describe(&check);
	}
	run_upmc(&check);
	run_perf(&check);
	judge_instructions(&check, "upmc", &check.upmc);
	judge_instructions(&check, "perf", &check.perf);
	judge_cycles(&check);
	return describe(&check);
}

static int check(int nr_operands, char **operands)
{
	cpu_set_t allowed[MAX_CPUS / CPU_SETSIZE];
	size_t nr_failed = 0, nr_cpus;
	struct facts facts;
	json_t *cpus;

	if (!has_known_loop())
		return fail("there is no loop of known length for this architecture");
	if (sched_getaffinity(0, sizeof(allowed), allowed))
		return fail("cannot tell which CPUs to check: %m");

	gather_facts(&facts);
	cpus = json_array();
	for (int cpu = 0; cpu < MAX_CPUS; cpu++) {
		json_t *result;

		if (!CPU_ISSET_S(cpu, sizeof(allowed), allowed))
			continue;
		result = check_cpu(cpu, !quick && !json_array_size(cpus));
		nr_failed += json_is_false(json_object_get(result, "passed"));
		json_array_append_new(cpus, result);
	}
	json_object_set(facts.json, "cpus", cpus);
	json_object_set_new(facts.json, "passed", json_boolean(!nr_failed));

	print_facts(&facts);
	if (output_format != OUTPUT_JSON)
		print_check_report(cpus, nr_failed);
	nr_cpus = json_array_size(cpus);
	json_decref(cpus);
	return nr_failed ? fail("failed on %zu of %zu CPUs", nr_failed, nr_cpus) : EXIT_SUCCESS;
}

COMMAND(check) = {
	.name = "check",
	.summary = "Test upmc's counts on this machine against known loops and against perf",
	.details =
		"It checks each CPU that it may run on; taskset narrows that. The exit status is\n"
		"1 if a count is wrong or cannot be taken. The output suits a bug report.",
	.options = {
		{ .name = "quick", .letter = 'q', .flag = &quick,
		  .help = "leave out the loop of more than 2^32 instructions" },
	},
	.run = check,
};
