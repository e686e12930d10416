// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* upmc info: what this user can count here, who holds the counters, and what is in the way. */
#include <string.h>

#include <upmc/events.h>
#include <upmc/monitor.h>

#include "command.h"
#include "machine/facts.h"

static const struct upmc_opts stopped = { .size = sizeof(stopped), .flags = UPMC_STOPPED };

/* Opens ever larger sets, for as long as @backend serves them. */
static unsigned int count_free_counters(const char *backend)
{
	char events[UPMC_MAX_EVENTS * sizeof("cycles:uk,") + 1], *end = events;
	unsigned int nr = 0;
	bool served = true;

	while (served && nr < UPMC_MAX_EVENTS) {
		struct upmc_set *set;

		end = stpcpy(stpcpy(end, upmc_default_events(1)), ",");
		served = !upmc_open(&set, events, &stopped) && !strcmp(upmc_backend(set), backend);
		upmc_close(set);
		nr += served;
	}
	return nr;
}

static void add_backend(struct facts *facts)
{
	const char *backend = NULL, *reason;
	struct upmc_set *set;
	unsigned int nr_free;

	if (!upmc_open(&set, upmc_default_events(1), &stopped))
		backend = upmc_backend(set);
	reason = set ? upmc_fallback_reason(set) : upmc_errmsg();
	add_fact(facts, "backend", json_text(backend), "back end", "%s%s%s",
		 backend ? backend : "none", reason ? ": " : "", reason ? reason : "");
	json_object_set_new(facts->json, "backend_reason", json_text(reason));
	upmc_close(set);

	if (lacks_mode_filter())
		add_fact(facts, "default_events", NULL, "default events", "%s",
			 upmc_default_events(2));
	nr_free = backend ? count_free_counters(backend) : 0;
	add_fact(facts, "free_counters", json_integer(nr_free), "free counters", "%u", nr_free);
}

static int add_set(const struct upmc_set_info *set, void *arg)
{
	struct facts *facts = arg;

	json_array_append_new(json_object_get(facts->json, "sets"),
			      json_pack("{sisosIsosi}", "pid", set->pid, "command",
					json_text(set->command), "uid", (json_int_t)set->uid, "cpu",
					set->cpu < 0 ? json_null() : json_integer(set->cpu),
					"counters", set->nr_events));
	add_fact(facts, NULL, NULL, "", "%s (pid %d, uid %u): %u on %s %d", set->command, set->pid,
		 set->uid, set->nr_events, set->cpu < 0 ? "thread" : "CPU",
		 set->cpu < 0 ? set->tid : set->cpu);
	return 0;
}

static void add_holders(struct facts *facts)
{
	const struct upmc_abi_info *module = &facts->module;

	if (facts->watchdog == 1 && facts->nr_pmus)
		add_fact(facts, NULL, NULL, "held by", "the NMI watchdog: one counter on each CPU");
	json_object_set_new(facts->json, "sets", json_null());
	if (facts->module_error)
		return;
	if (module->flags & UPMC_INFO_OPEN_CYCLES)
		add_fact(facts, NULL, NULL, "held by", "the open-cycles mode: the cycle counter%s",
			 module->flags & UPMC_INFO_WRITABLE ? "; every process may write the PMU" :
							      "");
	if (module->nr_sets)
		add_fact(facts, NULL, NULL, "held by",
			 "%u upmc set%s: %d counters for threads, %d for CPUs", module->nr_sets,
			 module->nr_sets == 1 ? "" : "s",
			 __builtin_popcount(module->thread_counters),
			 __builtin_popcount(module->cpu_counters));
	json_object_set_new(facts->json, "sets", json_array());
	if (module->nr_sets && upmc_list_sets(add_set, facts) < 0)
		add_fact(facts, "sets", json_null(), "", "%s", upmc_errmsg());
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
