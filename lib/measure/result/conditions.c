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

	add(list, key, upmc_read_line(text, sizeof(text), "%s", path) ? text : "");
}

/* "cpu" lists every model in the machine. Arm names a model by its implementer and its part. */
static void add_cpu(struct list *list, int cpu)
{
	char line[TEXT_SIZE], model[128], models[TEXT_SIZE] = "", own[128] = "";
	char processor[16] = "", implementer[16] = "", part[16];
	FILE *file = fopen("/proc/cpuinfo", "re");

	while (file && fgets(line, sizeof(line), file)) {
		size_t used = strlen(models);

		if (sscanf(line, "processor : %15s", processor) == 1 ||
		    sscanf(line, "CPU implementer : %15s", implementer) == 1)
			continue;
		if (sscanf(line, "CPU part : %15s", part) == 1)
			snprintf(model, sizeof(model), "Arm %s/%s", implementer, part);
		else if (sscanf(line, "model name : %127[^\n]", model) != 1 ||
			 strstr(model, "ARMv") == model)
			continue;
		if (!strstr(models, model))
			snprintf(models + used, sizeof(models) - used, "%s%s", used ? ", " : "",
				 model);
		if (strtol(processor, NULL, 10) == cpu)
			memcpy(own, model, sizeof(own));
	}
	if (file)
		fclose(file);
	add(list, "cpu", models);
	add(list, "core_type", upmc_arch_core_type() ?: strcmp(own, models) == 0 ? "uniform" : own);
}

static void add_machine(struct list *list)
{
	int cpu = sched_getcpu();
	struct utsname system;
	char path[80];

	uname(&system);
	add(list, "host", system.nodename);
	add(list, "architecture", system.machine);
	add_cpu(list, cpu);
	if (upmc_setting(NULL, "UPMC_EMULATOR"))
		add(list, "emulator", upmc_setting(NULL, "UPMC_EMULATOR"));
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
	end = text;
	for (size_t i = 0; text && i < counting->nr_events; i++)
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
	double mhz = counting->backends ? upmc_effective_mhz(&opts) : 0;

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
