// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * A command also waits for a CPU because of its own threads and children, and a machine may be busy
 * on CPUs that the command does not need. So the delay is the lesser of how long the command waited
 * and how long others ran on its CPUs. What a hypervisor took from it comes on top.
 */
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "run/busy.h"
#include "run/ending.h"
#include "util.h"

#define NOTABLE_SHARE 0.1
/* Less than this is within what the kernel's figures resolve. */
#define LEAST_DELAY_NS 30e6

/* The columns of /proc/stat. */
enum {
	USER,
	NICE,
	SYSTEM,
	IDLE,
	IOWAIT,
	IRQ,
	SOFTIRQ,
	STEAL,
	NR_COLUMNS
};

/* Totals in nanoseconds, over the CPUs that the tool may use. */
struct machine {
	double now, idle, stolen;
	double ours; /* the CPU time of the tool and of all that it has started */
	int nr_cpus; /* 0 if the kernel does not tell */
};

static struct machine first, latest;
static double elapsed_ns, waited_ns; /* of all the executions */
static int others_at_start;

static void add_cpu(struct machine *machine, char *line, const cpu_set_t *allowed)
{
	double tick_ns = (double)NSEC_PER_SEC / (double)sysconf(_SC_CLK_TCK);
	long cpu = strtol(line, &line, 10);
	double ticks[NR_COLUMNS];

	if (cpu >= CPU_SETSIZE || !CPU_ISSET(cpu, allowed))
		return;
	for (int i = 0; i < NR_COLUMNS; i++)
		ticks[i] = strtod(line, &line);
	machine->idle += (ticks[IDLE] + ticks[IOWAIT]) * tick_ns;
	machine->stolen += ticks[STEAL] * tick_ns;
	machine->nr_cpus++;
}

static struct machine read_machine(void)
{
	struct machine machine = { .now = (double)clock_ns(CLOCK_MONOTONIC) };
	struct rusage self, children;
	cpu_set_t allowed;
	char line[256];
	FILE *file;

	getrusage(RUSAGE_SELF, &self);
	getrusage(RUSAGE_CHILDREN, &children);
	machine.ours = (double)(usage_cpu_ns(&self) + usage_cpu_ns(&children));
	if (sched_getaffinity(0, sizeof(allowed), &allowed))
		return machine;
	file = fopen("/proc/stat", "re");
	if (!file)
		return machine;
	while (fgets(line, sizeof(line), file) && !strncmp(line, "cpu", 3))
		if (isdigit((unsigned char)line[3]))
			add_cpu(&machine, line + 3, &allowed);
	fclose(file);
	return machine;
}

/* How many threads want a CPU at this moment, besides the tool. */
static int others_running(void)
{
	char line[128], *field = line;

	if (!read_line(line, sizeof(line), "/proc/loadavg"))
		return 0;
	for (int i = 0; i < 3; i++)
		(void)strtod(field, &field);
	return (int)strtol(field, NULL, 10) - 1;
}

void busy_begin(void)
{
	if (!first.now)
		first = read_machine();
	others_at_start = others_running();
}

/*
 * The kernel tells how long the first thread waited. The others and the children are taken to have
 * shared the CPUs evenly with what was running both before and after them.
 */
static double waiting_ns(const struct ending *ending)
{
	double width = MAX(ceil((double)ending->cpu_ns / (double)ending->elapsed_ns), 1);
	double rest_ns = MAX((double)ending->cpu_ns - (double)ending->first_cpu_ns, 0);
	int others = others_running();
	double load = (MIN(others, others_at_start) + width) / latest.nr_cpus;

	return ((double)ending->first_wait_ns + rest_ns * MAX(load - 1, 0)) / width;
}

void busy_end(const struct ending *ending)
{
	latest = read_machine();
	if (!ending->elapsed_ns || !latest.nr_cpus)
		return;
	elapsed_ns += (double)ending->elapsed_ns;
	waited_ns += MIN(waiting_ns(ending), (double)ending->elapsed_ns);
}

static double delay_ns(void)
{
	double span = latest.now - first.now;
	double stolen = latest.stolen - first.stolen, ours = latest.ours - first.ours;
	double in_use = span * latest.nr_cpus - (latest.idle - first.idle);
	double others = MAX(in_use - stolen - ours, 0);
	/* A hypervisor takes its time from whoever is running. */
	double stolen_share = stolen / MAX(in_use, 1) * MIN(ours / span, 1);

	/* The machine's totals also cover the time between the executions. */
	return MIN(waited_ns, others * elapsed_ns / span) + stolen_share * elapsed_ns;
}

/* Gives NULL if the runs were not held up. */
static const char *busy_words(void)
{
	static char words[64];
	double delay;

	if (!elapsed_ns || !first.nr_cpus || first.nr_cpus != latest.nr_cpus)
		return NULL;
	delay = delay_ns();
	if (delay < LEAST_DELAY_NS || delay < NOTABLE_SHARE * elapsed_ns)
		return NULL;
	snprintf(words, sizeof(words), "other work took about %.0f%% of the time",
		 MIN(100 * delay / elapsed_ns, 99));
	return words;
}

void record_if_busy(struct upmc_result *result)
{
	static struct upmc_pair condition = { .key = "busy" };
	const struct upmc_pair **tail = &result->conditions;
	const char *words = busy_words();

	if (!words)
		return;
	condition.value = words;
	while (*tail)
		tail = (const struct upmc_pair **)&(*tail)->next;
	*tail = &condition;
}

void warn_if_busy(void)
{
	const char *words = busy_words();

	if (words)
		print_error("the machine was busy, so the times mean little: %s", words);
}
