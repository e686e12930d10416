// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <errno.h>
#include <sched.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#include <upmc/events.h>
#include <upmc/machine.h>

#include "base/environment.h"
#include "base/error.h"
#include "base/sysfs.h"
#include "result/build_id.h"
#include "result/conditions.h"
#include "result/labels.h"
#include "result/rank.h"
#include "result/result.h"
#include "result/run_token.h"

#define TEXT_SIZE 512

struct list {
	struct upmc_result *result;
	const struct upmc_pair **tail;
};

static void add(struct list *list, const char *key, const char *value)
{
	struct upmc_pair *pair = upmc_result_pair(list->result, key, *value ? value : UPMC_UNKNOWN);

	if (pair)
		upmc_append(list->tail, pair);
}

static void add_number(struct list *list, const char *key, long value)
{
	char text[24];

	snprintf(text, sizeof(text), "%ld", value);
	add(list, key, text);
}

static void add_file(struct list *list, const char *key, const char *path)
{
	char text[TEXT_SIZE];

	if (upmc_read_line(text, sizeof(text), "%s", path))
		add(list, key, text);
	else
		add(list, key, UPMC_UNKNOWN);
}

/* Returns whether the calling thread is on the core type that the work ran on. */
static bool add_cores(struct list *list, struct upmc_place *place, const struct upmc_cores *known)
{
	struct upmc_cores cores;
	char type[TEXT_SIZE];

	if (known)
		cores = *known;
	else
		upmc_cores_read(&cores, &place->possible);
	CPU_AND(&place->possible, &place->possible, &cores.online);
	CPU_OR(&place->possible, &place->possible, &place->seen);
	if (cores.differ)
		upmc_place_name(type, sizeof(type), place, &cores.types);
	else
		snprintf(type, sizeof(type), "%s", upmc_cpu_name(&cores.types, 0));
	add(list, "cpu", cores.models);
	add(list, "core_type", type);
	if (!cores.differ)
		return true;
	return strcmp(type, UPMC_UNKNOWN) != 0 &&
	       strcmp(type, upmc_cpu_name(&cores.types, sched_getcpu())) == 0;
}

static void add_governor(struct list *list, const struct upmc_place *place)
{
	struct upmc_cpu_names governors;
	char governor[TEXT_SIZE];

	upmc_governors_read(&governors, &place->possible);
	upmc_place_name(governor, sizeof(governor), place, &governors);
	add(list, "governor", governor);
}

/* Returns as add_cores(). */
static bool add_machine(struct list *list, const struct upmc_counting *counting)
{
	const struct upmc_place *given = counting->place;
	const char *emulator = upmc_setting(NULL, "UPMC_EMULATOR");
	struct upmc_place place = { 0 };
	struct utsname system;
	bool on_same_type;

	if (given && CPU_COUNT(&given->possible))
		place = *given;
	else
		upmc_place_add_affinity(&place, 0);
	uname(&system);
	add(list, "host", system.nodename);
	add(list, "architecture", system.machine);
	on_same_type = add_cores(list, &place, counting->known_cores);
	if (emulator)
		add(list, "emulator", emulator);
	add(list, "kernel", system.release);
	add_governor(list, &place);
	add_file(list, "smt", UPMC_SYSFS_CPUS "/smt/control");
	return on_same_type;
}

enum upmc_backend_id upmc_backend_of(const struct upmc_set *set)
{
	return strcmp(upmc_backend(set), "module") == 0 ? UPMC_BACKEND_MODULE : UPMC_BACKEND_PERF;
}

static void add_events(struct list *list, const struct upmc_counting *counting)
{
	size_t size = 1;
	char *text, *end;

	for (size_t i = 0; i < counting->nr_events; i++)
		size += strlen(counting->events[i]) + 1;
	text = upmc_result_alloc(list->result, size, 1);
	if (!text)
		return;
	end = text;
	for (size_t i = 0; i < counting->nr_events; i++)
		end = stpcpy(stpcpy(end, i ? "," : ""), counting->events[i]);
	add(list, "events", end == text ? "none" : text);
}

/* The clock of another core type would say nothing about the work. */
static void add_counting(struct list *list, const struct upmc_counting *counting, bool on_same_type)
{
	bool module = counting->backends & (1U << UPMC_BACKEND_MODULE);
	bool perf = counting->backends & (1U << UPMC_BACKEND_PERF);
	/* A fallback to perf could take the counters of sets that are still measuring. */
	struct upmc_opts opts = { .size = sizeof(opts),
				  .backend = module ? UPMC_BACKEND_MODULE : UPMC_BACKEND_AUTO };
	double mhz = 0;

	if (counting->backends && on_same_type && !counting->known_cores)
		mhz = upmc_effective_mhz(&opts);
	if (mhz > 0)
		add_number(list, "effective_mhz", (long)(mhz + 0.5));
	else
		add(list, "effective_mhz", UPMC_UNKNOWN);
	if (module)
		add(list, "backend", perf ? "module,perf" : "module");
	else
		add(list, "backend", perf ? "perf" : "none");
	add_events(list, counting);
	if (counting->left_out)
		add(list, "left_out", counting->left_out);
	if (counting->note)
		add(list, "note", counting->note);
}

static void add_process(struct list *list, const struct upmc_counting *counting)
{
	time_t now = time(NULL);
	char date[32], build[TEXT_SIZE], token[UPMC_RUN_TOKEN_SIZE];
	struct tm tm;

	add(list, "program", program_invocation_short_name);
	if (!counting->of_other_program && upmc_build_id(build, sizeof(build)))
		add(list, "build", build);
	add(list, "run", upmc_run_token(token));
	add_number(list, "pid", counting->pid ?: getpid());
	if (counting->parent)
		add_number(list, "parent", counting->parent);
	if (upmc_rank() >= 0)
		add_number(list, "rank", upmc_rank());
	if (upmc_setting(NULL, "UPMC_BENCH_PROFILE"))
		add(list, "profiled", "true");
	strftime(date, sizeof(date), "%FT%TZ", gmtime_r(&now, &tm));
	add(list, "date", date);
	add(list, "upmc", UPMC_VERSION);
}

void upmc_result_describe(struct upmc_result *result, const struct upmc_counting *counting)
{
	struct list list = { .result = result, .tail = &result->conditions };
	bool on_same_type;

	add_process(&list, counting);
	on_same_type = add_machine(&list, counting);
	add_counting(&list, counting, on_same_type);
	upmc_labels_copy(result);
}

void upmc_result_add_condition(struct upmc_result *result, const char *key, const char *format, ...)
{
	struct list list = { .result = result, .tail = &result->conditions };
	char text[TEXT_SIZE];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	while (*list.tail)
		list.tail = &((struct upmc_pair *)*list.tail)->next;
	add(&list, key, text);
}

static void take_cpus(struct upmc_place *place, const bool *cpus)
{
	for (int cpu = 0; cpu < UPMC_MAX_CPUS; cpu++)
		if (cpus[cpu])
			upmc_place_add_cpu(place, cpu);
	if (!CPU_COUNT(&place->seen))
		upmc_place_add_all(place);
}

int upmc_result_set_conditions(struct upmc_result *result, enum upmc_backend_id backend,
			       const char *const *events, size_t n, const char *left_out,
			       const bool *cpus)
{
	struct upmc_place place = { 0 };
	struct upmc_counting counting = {
		.events = events,
		.nr_events = n,
		.left_out = left_out,
		.place = &place,
		.of_other_program = true,
	};

	if (n && backend != UPMC_BACKEND_MODULE && backend != UPMC_BACKEND_PERF)
		return upmc_fail(-EINVAL,
				 "events are counted by UPMC_BACKEND_MODULE or UPMC_BACKEND_PERF");
	if (n)
		counting.backends = 1U << backend;
	if (cpus)
		take_cpus(&place, cpus);
	upmc_result_describe(result, &counting);
	return upmc_result_check(result);
}
