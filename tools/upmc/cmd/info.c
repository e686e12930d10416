// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* upmc info: what this user can count here, who holds the counters, and what is in the way. */
#include <string.h>

#include <upmc/events.h>
#include <upmc/monitor.h>

#include "command.h"
#include "machine/facts.h"

static const struct upmc_opts stopped = { .size = sizeof(stopped), .flags = UPMC_STOPPED };

static bool is_served_by(const char *events, const char *backend)
{
	struct upmc_set *set;
	bool served;

	if (upmc_open(&set, events, &stopped))
		return false;
	served = !strcmp(upmc_backend(set), backend);
	upmc_close(set);
	return served;
}

/* Opens ever larger sets, for as long as @backend serves them. */
static unsigned int count_free_counters(const char *backend)
{
	char events[UPMC_MAX_EVENTS * sizeof("cycles:uk,") + 1], *end = events;
	unsigned int nr;

	for (nr = 0; nr < UPMC_MAX_EVENTS; nr++) {
		end = stpcpy(stpcpy(end, upmc_default_events(1)), ",");
		if (!is_served_by(events, backend))
			break;
	}
	return nr;
}

static void add_backend(struct facts *facts)
{
	const char *backend = NULL, *reason;
	struct upmc_set *set;
	unsigned int nr_free = 0;

	if (upmc_open(&set, upmc_default_events(1), &stopped)) {
		reason = upmc_errmsg();
	} else {
		backend = upmc_backend(set);
		reason = upmc_fallback_reason(set);
	}
	add_fact(facts, "backend", json_text(backend), "back end", "%s%s%s", backend ?: "none",
		 reason ? ": " : "", reason ?: "");
	json_object_set_new(facts->json, "backend_reason", json_text(reason));
	upmc_close(set);

	if (lacks_mode_filter())
		add_fact(facts, "default_events", NULL, "default events", "%s",
			 upmc_default_events(2));
	if (backend)
		nr_free = count_free_counters(backend);
	add_fact(facts, "free_counters", json_integer(nr_free), "free counters", "%u", nr_free);
}

static int add_set(const struct upmc_set_info *set, void *arg)
{
	struct facts *facts = arg;
	json_t *cpu = json_null();

	if (set->cpu >= 0)
		cpu = json_integer(set->cpu);

	json_array_append_new(json_object_get(facts->json, "sets"),
			      json_pack("{sisosIsosi}", "pid", set->pid, "command",
					json_text(set->command), "uid", (json_int_t)set->uid, "cpu",
					cpu, "counters", set->nr_events));
	add_fact(facts, NULL, NULL, "", "%s (pid %d, uid %u): %u on %s %d", set->command, set->pid,
		 set->uid, set->nr_events, set->cpu < 0 ? "thread" : "CPU",
		 set->cpu < 0 ? set->tid : set->cpu);
	return 0;
}

static void add_holders(struct facts *facts)
{
	const struct upmc_abi_info *module = &facts->module;

	if (facts->watchdog == 1 && facts->nr_pmus &&
	    facts->machine.flags & UPMC_MACHINE_WATCHDOG_USES_PERF)
		add_fact(facts, NULL, NULL, "held by", "the NMI watchdog: one counter on each CPU");
	json_object_set_new(facts->json, "sets", json_null());
	if (facts->module_error)
		return;
	if (module->flags & UPMC_INFO_OPEN_CYCLES)
		add_fact(facts, NULL, NULL, "held by",
			 "the open-cycles mode: the counters that it opens%s",
			 module->flags & UPMC_INFO_WRITABLE ? "; every process may write the PMU" :
							      "");
	json_object_set_new(facts->json, "sets", json_array());
	if (!module->nr_sets)
		return;
	add_fact(facts, NULL, NULL, "held by",
		 "%u upmc set%s: %d counters for threads, %d for CPUs", module->nr_sets,
		 module->nr_sets == 1 ? "" : "s", __builtin_popcount(module->thread_counters),
		 __builtin_popcount(module->cpu_counters));
	if (upmc_list_sets(add_set, facts) < 0)
		add_fact(facts, "sets", json_null(), "", "%s", upmc_errmsg());
}

static void add_perf_share(struct facts *facts)
{
	int nr = counters_left_to_perf(facts);

	if (nr >= 0)
		add_fact(facts, "left_to_perf", json_integer(nr), "left to perf",
			 "%d general counter%s", nr, nr == 1 ? "" : "s");
}

static void output_obstacles(const json_t *obstacles)
{
	const json_t *obstacle;
	size_t i;

	json_array_foreach(obstacles, i, obstacle) {
		output_gap();
		output_line("%s", text_of(obstacle, "problem"));
		output_line("  %s", text_of(obstacle, "remedy"));
	}
	if (!json_array_size(obstacles)) {
		output_gap();
		output_line("Nothing is in the way.");
	}
}

static int info(int nr_operands, char **operands)
{
	struct facts facts;
	json_t *obstacles;

	gather_facts(&facts);
	add_holders(&facts);
	add_backend(&facts);
	add_perf_share(&facts);
	obstacles = find_obstacles(&facts);
	json_object_set(facts.json, "obstacles", obstacles);

	output_facts(&facts);
	output_obstacles(obstacles);
	json_decref(obstacles);
	return EXIT_SUCCESS;
}

COMMAND(info) = {
	.name = "info",
	.summary = "Show the PMU, who holds its counters, and what keeps this user from counting",
	.run = info,
};
