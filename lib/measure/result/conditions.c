// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <errno.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#include <upmc/events.h>

#include "arch/arch.h"
#include "base/environment.h"
#include "base/error.h"
#include "base/sysfs.h"
#include "result/conditions.h"
#include "result/labels.h"
#include "result/rank.h"
#include "result/result.h"

#define UNKNOWN "unknown"
#define TEXT_SIZE 512

struct list {
	struct upmc_result *result;
	const struct upmc_pair **tail;
};

static void add(struct list *list, const char *key, const char *value)
{
	struct upmc_pair *pair = upmc_result_pair(list->result, key, *value ? value : UNKNOWN);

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
		add(list, key, UNKNOWN);
}

/* What /proc/cpuinfo says of one CPU, as far as it has been read. */
struct cpuinfo {
	char processor[16];
	char implementer[16];
	char model[128];
};

/* Takes in one line. Returns true if that completes the name of the CPU's model. */
static bool parse_cpuinfo(struct cpuinfo *info, const char *line)
{
	char part[16];

	if (sscanf(line, "processor : %15s", info->processor) == 1)
		return false;
	if (sscanf(line, "CPU implementer : %15s", info->implementer) == 1)
		return false;
	if (sscanf(line, "CPU part : %15s", part) == 1) {
		snprintf(info->model, sizeof(info->model), "Arm %s/%s", info->implementer, part);
		return true;
	}
	if (sscanf(line, "model name : %127[^\n]", info->model) != 1)
		return false;
	/* On Arm this line names only the architecture. */
	return strncmp(info->model, "ARMv", strlen("ARMv")) != 0;
}

/* Lists every model of the machine in @all, and that of @cpu in @own. Both start empty. */
static void read_models(char all[TEXT_SIZE], char own[TEXT_SIZE], int cpu)
{
	FILE *file = fopen("/proc/cpuinfo", "re");
	struct cpuinfo info = { 0 };
	char line[TEXT_SIZE];

	if (!file)
		return;
	while (fgets(line, sizeof(line), file)) {
		size_t used = strlen(all);

		if (!parse_cpuinfo(&info, line))
			continue;
		if (!strstr(all, info.model))
			snprintf(all + used, TEXT_SIZE - used, "%s%s", used ? ", " : "",
				 info.model);
		if (strtol(info.processor, NULL, 10) == cpu)
			memcpy(own, info.model, sizeof(info.model));
	}
	fclose(file);
}

static void add_cpu(struct list *list, int cpu)
{
	const char *core_type = upmc_arch_core_type();
	char all[TEXT_SIZE] = "", own[TEXT_SIZE] = "";

	read_models(all, own, cpu);
	if (!core_type)
		core_type = strcmp(own, all) == 0 ? "uniform" : own;
	add(list, "cpu", all);
	add(list, "core_type", core_type);
}

static void add_machine(struct list *list)
{
	const char *emulator = upmc_setting(NULL, "UPMC_EMULATOR");
	int cpu = sched_getcpu();
	struct utsname system;
	char path[80];

	uname(&system);
	add(list, "host", system.nodename);
	add(list, "architecture", system.machine);
	add_cpu(list, cpu);
	if (emulator)
		add(list, "emulator", emulator);
	add(list, "kernel", system.release);
	snprintf(path, sizeof(path), "/sys/devices/system/cpu/cpu%d/cpufreq/scaling_governor", cpu);
	add_file(list, "governor", path);
	add_file(list, "smt", "/sys/devices/system/cpu/smt/control");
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

static void add_counting(struct list *list, const struct upmc_counting *counting)
{
	bool module = counting->backends & (1U << UPMC_BACKEND_MODULE);
	bool perf = counting->backends & (1U << UPMC_BACKEND_PERF);
	/* A fallback to perf could take the counters of sets that are still measuring. */
	struct upmc_opts opts = { .size = sizeof(opts),
				  .backend = module ? UPMC_BACKEND_MODULE : UPMC_BACKEND_AUTO };
	double mhz = 0;

	if (counting->backends)
		mhz = upmc_effective_mhz(&opts);
	if (mhz > 0)
		add_number(list, "effective_mhz", (long)(mhz + 0.5));
	else
		add(list, "effective_mhz", UNKNOWN);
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
	char date[32];
	struct tm tm;

	add(list, "program", program_invocation_short_name);
	add_number(list, "pid", counting->pid ?: getpid());
	if (counting->parent)
		add_number(list, "parent", counting->parent);
	if (upmc_rank() >= 0)
		add_number(list, "rank", upmc_rank());
	strftime(date, sizeof(date), "%FT%TZ", gmtime_r(&now, &tm));
	add(list, "date", date);
	add(list, "upmc", UPMC_VERSION);
}

void upmc_result_describe(struct upmc_result *result, const struct upmc_counting *counting)
{
	struct list list = { .result = result, .tail = &result->conditions };

	add_process(&list, counting);
	add_machine(&list);
	add_counting(&list, counting);
	upmc_labels_copy(result);
}

int upmc_result_set_conditions(struct upmc_result *result, enum upmc_backend_id backend,
			       const char *const *events, size_t n, const char *left_out)
{
	struct upmc_counting counting = { .events = events, .nr_events = n, .left_out = left_out };

	if (n && backend != UPMC_BACKEND_MODULE && backend != UPMC_BACKEND_PERF)
		return upmc_fail(-EINVAL,
				 "events are counted by UPMC_BACKEND_MODULE or UPMC_BACKEND_PERF");
	if (n)
		counting.backends = 1U << backend;
	upmc_result_describe(result, &counting);
	return upmc_result_check(result);
}
