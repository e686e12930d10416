// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * upmc collect: counts all that runs on some CPUs for a fixed time.
 *
 * Each CPU has one timed collection from start to end. An interval is the difference between two
 * looks at it, so no event falls between two intervals, however late the tool wakes up.
 */
#include <errno.h>
#include <string.h>
#include <sys/param.h>
#include <time.h>
#include <unistd.h>

#include <upmc/events.h>

#include "collect/collect.h"
#include "command.h"
#include "values.h"
#include "wait.h"

#define MIN_INTERVAL_US 1000
/* Seldom, because the CPU that draws the progress line may be counting. */
#define PROGRESS_NS (NSEC_PER_SEC / 4)
#define EXIT_SIGNALLED 128

static const char *cpu_option = "all", *time_option = "1s", *interval_option;
static char *events_option;

static int read_times(struct collection *collection)
{
	int status = parse_time("--time", time_option, UPMC_MIN_COLLECT_US, &collection->time_us);

	if (status || !interval_option)
		return status;
	return parse_time("--interval", interval_option, MIN_INTERVAL_US, &collection->interval_us);
}

static void add_target(struct collection *collection, unsigned int cpu)
{
	collection->targets =
		grow(collection->targets, collection->nr_targets, sizeof(struct target));
	collection->targets[collection->nr_targets++] =
		(struct target){ .collection = collection, .cpu = cpu };
}

static int read_options(struct collection *collection)
{
	bool cpus[UPMC_MAX_CPUS] = { false };
	int status;

	status = read_times(collection);
	if (status)
		return status;
	status = parse_cpu_list("--cpu", cpu_option, cpus);
	if (status)
		return status;
	if (collection->interval_us > collection->time_us)
		return usage_error("--interval %s is longer than --time %s", interval_option,
				   time_option);
	if (upmc_plan_open(&collection->plan, events_option ?: upmc_default_events(2)))
		return fail("%s", upmc_errmsg());
	collection->events = collection->plan->names;
	collection->nr_events = collection->plan->nr_events;

	for (unsigned int cpu = 0; cpu < UPMC_MAX_CPUS; cpu++)
		if (cpus[cpu])
			add_target(collection, cpu);
	return 0;
}

static int open_target(struct target *target)
{
	struct upmc_opts opts = {
		.size = sizeof(opts),
		.flags = UPMC_CPU | UPMC_KERNEL | UPMC_STOPPED,
		.cpu = target->cpu,
		.backend = UPMC_BACKEND_MODULE,
	};
	int err = upmc_open(&target->set, target->collection->plan->events, &opts);

	if (err == -EACCES && access(UPMC_DEVICE, R_OK))
		return fail("counting on a CPU needs CAP_PERFMON and access to %s; run as root",
			    UPMC_DEVICE);
	if (err)
		return fail("%s", upmc_errmsg());
	return 0;
}

static void take(struct target *target, const struct upmc_collection *result)
{
	struct span span = { .start_ns = target->total.end_ns, .end_ns = result->elapsed_ns };

	/* The timer may have fired just before the last look. */
	if (span.end_ns == span.start_ns && !result->error)
		return;
	if (result->error) {
		target->error = must(strdup(upmc_errmsg()));
		/* The rest of the message tells a program what to call. */
		*strchrnul(target->error, ';') = '\0';
		target->done = true;
	}
	for (unsigned int i = 0; i < result->nr_events; i++) {
		span.values[i] = result->values[i] - target->total.values[i];
		target->total.values[i] = result->values[i];
	}
	target->total.end_ns = span.end_ns;
	if (target->collection->interval_us)
		add_interval(target, &span);
}

static void finished(const struct upmc_collection *result, void *arg)
{
	struct target *target = arg;

	target->done = true;
	take(target, result);
}

static int look_at(struct target *target, bool interval_ends)
{
	const struct upmc_collection *partial = NULL;
	int ret;

	if (target->done)
		return 0;
	ret = upmc_collect_poll(target->set);
	if (!ret && target->collection->signal) {
		ret = upmc_collect_cancel(target->set, &partial);
		target->done = true;
	} else if (!ret && interval_ends) {
		ret = upmc_collect_peek(target->set, &partial);
	}
	if (ret < 0)
		return fail("CPU %u: %s", target->cpu, upmc_errmsg());
	if (partial)
		take(target, partial);
	return 0;
}

static const struct target *first_busy(const struct collection *collection)
{
	for (size_t i = 0; i < collection->nr_targets; i++)
		if (!collection->targets[i].done)
			return &collection->targets[i];
	return NULL;
}

/* The timer ends the last interval. One whose end was slept through merges with the next. */
static uint64_t next_interval_end(const struct collection *collection, uint64_t elapsed_ns)
{
	uint64_t length = collection->interval_us * 1000;
	uint64_t end;

	if (!length)
		return FOREVER;
	end = (elapsed_ns / length + 1) * length;

	return end < collection->time_us * 1000 ? end : FOREVER;
}

static int wait_with_progress(const struct collection *collection, int fd, uint64_t elapsed_ns,
			      uint64_t timeout_ns)
{
	double total = (double)collection->time_us / 1e6;
	double done = MIN((double)elapsed_ns / 1e9, total);
	int signal;

	fprintf(stderr, "collecting: %.1f of %.1f s (%.0f%%); Ctrl-C stops", done, total,
		100 * done / total);
	signal = wait_for(fd, MIN(timeout_ns, PROGRESS_NS));
	fputs("\r\033[K", stderr);
	return signal;
}

static int count(struct collection *collection)
{
	bool progress = isatty(STDERR_FILENO) && collection->time_us * 1000 > PROGRESS_NS;
	uint64_t due = next_interval_end(collection, 0), start = clock_ns(CLOCK_MONOTONIC);
	struct target *end = collection->targets + collection->nr_targets;
	const struct target *busy;

	for (struct target *target = collection->targets; target < end; target++)
		if (upmc_collect(target->set, collection->time_us, finished, target))
			return fail("%s", upmc_errmsg());

	while ((busy = first_busy(collection))) {
		uint64_t elapsed = clock_ns(CLOCK_MONOTONIC) - start,
			 timeout = due > elapsed ? due - elapsed : 0;
		int fd = upmc_collect_fd(busy->set);

		if (progress)
			collection->signal = wait_with_progress(collection, fd, elapsed, timeout);
		else
			collection->signal = wait_for(fd, timeout);
		elapsed = clock_ns(CLOCK_MONOTONIC) - start;
		for (struct target *target = collection->targets; target < end; target++)
			if (look_at(target, elapsed >= due))
				return EXIT_FAILURE;
		if (elapsed >= due)
			due = next_interval_end(collection, elapsed);
		flush_intervals(collection);
		/* main() reports output that was not written. */
		if (fflush(stdout) || ferror(stdout))
			return EXIT_FAILURE;
	}
	return 0;
}

static int report(const struct collection *collection)
{
	int status = collection->signal ? EXIT_SIGNALLED + collection->signal : 0;

	output_totals(collection);
	for (size_t i = 0; i < collection->nr_targets; i++)
		if (collection->targets[i].error)
			status = fail("CPU %u: %s", collection->targets[i].cpu,
				      collection->targets[i].error);
	return status;
}

static int run_collection(struct collection *collection)
{
	int status = read_options(collection);

	if (status)
		return status;
	for (size_t i = 0; i < collection->nr_targets; i++) {
		status = open_target(&collection->targets[i]);
		if (status)
			return status;
	}
	status = catch_interrupts();
	if (status)
		return status;
	status = count(collection);
	if (status)
		return status;
	return report(collection);
}

static int collect(int nr_operands, char **operands)
{
	struct collection collection = { 0 };
	int status = run_collection(&collection);

	for (size_t i = 0; i < collection.nr_targets; i++) {
		upmc_close(collection.targets[i].set);
		json_decref(collection.targets[i].intervals);
		free(collection.targets[i].error);
	}
	rows_discard(&collection.intervals.rows);
	free(collection.targets);
	upmc_plan_close(collection.plan);
	return status;
}

COMMAND(collect) = {
	.name = "collect",
	.summary = "Count all that runs on some CPUs for a fixed time",
	.details = "Events count user and kernel mode, unless they end in :u or :k. Ctrl-C prints\n"
		   "what was counted so far. It needs the module and CAP_PERFMON.",
	.formats = { &csv_writer },
	.options = {
		{ .name = "cpu", .letter = 'C', .argument = "LIST", .value = &cpu_option,
		  .help = "the CPUs, such as 0,2-3 (default: all)" },
		{ .name = "time", .letter = 't', .argument = "TIME", .value = &time_option,
		  .help = "how long, in us, ms, s, min or h (default: 1s)" },
		{ .name = "interval", .letter = 'I', .argument = "TIME", .value = &interval_option,
		  .help = "also print the counts of each interval of this length" },
		{ .name = "events", .letter = 'e', .argument = "EVENTS", .list = &events_option,
		  .help = "events and metrics (default: cycles,instructions)" },
	},
	.run = collect,
};
