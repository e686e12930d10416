// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* upmc check: runs each trial on each CPU, in a child, and gathers the verdicts. */
#include <errno.h>
#include <signal.h>
#include <string.h>

#include "check/check.h"
#include "command.h"
#include "machine/child.h"
#include "machine/facts.h"

static const struct kind {
	const char *name;
	void (*run)(struct trial *trial);
} kinds[] = {
	{ "loops", try_loops },		{ "counters", try_counters },	{ "idle", try_idle },
	{ "neighbour", try_neighbour }, { "migration", try_migration },
};

struct request {
	const struct kind *kind;
	struct trial trial;
};

static bool quick;

static json_t *run_trial(const void *arg)
{
	const struct request *request = arg;
	struct trial trial = request->trial;

	trial.result = json_object();
	trial.failures = json_array();
	trial.notes = json_array();
	if (move_to(trial.cpu))
		remark(trial.failures, "cannot run on this CPU: %s", strerror(errno));
	else
		request->kind->run(&trial);
	return json_pack("{sosososb}", "result", trial.result, "failures", trial.failures, "notes",
			 trial.notes, "skipped", trial.skipped);
}

/* Adds a trial's findings to those of its CPU, and returns its verdict. */
static const char *add_trial(json_t *cpu, const struct request *request)
{
	json_t *failures = json_object_get(cpu, "failures");
	size_t before = json_array_size(failures);
	int signal;
	json_t *found = run_in_child(run_trial, request, &signal);
	bool skipped = json_is_true(json_object_get(found, "skipped"));

	if (!found && (signal == SIGILL || signal == SIGSEGV))
		remark(failures, "reads fault: the %s trial ended in the signal \"%s\". %s",
		       request->kind->name, strsignal(signal), READS_FAULT_REMEDY);
	else if (!found)
		remark(failures, "the %s trial ended without a result: %s", request->kind->name,
		       signal ? strsignal(signal) : "it exited");
	json_object_update(cpu, json_object_get(found, "result"));
	json_array_extend(failures, json_object_get(found, "failures"));
	json_array_extend(json_object_get(cpu, "notes"), json_object_get(found, "notes"));
	json_decref(found);
	if (json_array_size(failures) > before)
		return "failed";
	return skipped ? "skipped" : "ok";
}

static json_t *check_cpu(const struct trial *trial)
{
	json_t *verdicts = json_object();
	json_t *cpu =
		json_pack("{sisnsbs[]s{}sos[]s[]}", "cpu", trial->cpu, "backend", "passed", false,
			  "loops", "read_cycles", "trials", verdicts, "failures", "notes");

	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
		const struct request request = { &kinds[i], *trial };
		const char *verdict = add_trial(cpu, &request);

		json_object_set_new(verdicts, kinds[i].name, json_string(verdict));
	}
	json_object_set_new(cpu, "passed",
			    json_boolean(!json_array_size(json_object_get(cpu, "failures"))));
	return cpu;
}

static int check(int nr_operands, char **operands)
{
	cpu_set_t allowed[UPMC_MAX_CPUS / CPU_SETSIZE];
	struct trial trial = { .quick = quick, .allowed = allowed };
	size_t nr_failed = 0, nr_cpus;
	struct facts facts;
	json_t *cpus;

	if (upmc_run_loop(0))
		return fail("%s", upmc_errmsg());
	if (sched_getaffinity(0, sizeof(allowed), allowed))
		return fail("cannot tell which CPUs to check: %m");

	gather_facts(&facts);
	cpus = json_array();
	for (; trial.cpu < UPMC_MAX_CPUS; trial.cpu++) {
		json_t *result;

		if (!CPU_ISSET_S(trial.cpu, sizeof(allowed), allowed))
			continue;
		result = check_cpu(&trial);
		if (json_is_false(json_object_get(result, "passed")))
			nr_failed++;
		json_array_append_new(cpus, result);
		trial.quick = true; /* one wrap is enough */
	}
	nr_cpus = json_array_size(cpus);
	json_object_set_new(facts.json, "cpus", cpus);
	json_object_set_new(facts.json, "passed", json_boolean(!nr_failed));

	json_incref(facts.json);
	output_facts(&facts);
	output_check(facts.json);
	json_decref(facts.json);
	if (nr_failed)
		return fail("failed on %zu of %zu CPUs", nr_failed, nr_cpus);
	return EXIT_SUCCESS;
}

COMMAND(check) = {
	.name = "check",
	.summary = "Test upmc's counts on this machine against known loops and against perf",
	.details =
		"It checks each CPU that it may run on; taskset narrows that. The exit status is\n"
		"1 if a count is wrong or cannot be taken. The last block suits a report.",
	.options = {
		{ .name = "quick", .letter = 'q', .flag = &quick,
		  .help = "leave out the loop of more than 2^32 instructions" },
	},
	.run = check,
};
