/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * Results: what benchmarks, regions, counters and timers measured, in memory and as a file.
 * The library makes all of these structures, and later versions add members at their ends.
 */
#ifndef UPMC_RESULT_H
#define UPMC_RESULT_H

#include <stddef.h>
#include <stdio.h>

#include <upmc.h>
#include <upmc/timer.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

#define UPMC_RESULT_VERSION 1
#define UPMC_RESULT_MAX_BYTES (1L << 30) /* for one record; a file has no limit */
#define UPMC_MAX_NAME 255
#define UPMC_RESULT_MAX_NAME 1024 /* for what a program adds to a result itself */

/*
 * A benchmark or a thread measures some quantities. The first is always this one, in elapsed
 * nanoseconds, and the events follow it.
 */
#define UPMC_TIME "time"

/*
 * A run that is not whole has a flaw: a few words that follow "it", such as "was interrupted". The
 * flaw of all that a process measured is its condition "flaw". That of an exit status starts so.
 */
#define UPMC_FLAW_STATUS "exited with status "

/**
 * enum upmc_better - which way a quantity is better
 * @UPMC_BETTER_UNKNOWN: nothing says so
 * @UPMC_BETTER_LOWER: as for time
 * @UPMC_BETTER_HIGHER: as for instructions per cycle
 */
enum upmc_better {
	UPMC_BETTER_UNKNOWN,
	UPMC_BETTER_LOWER,
	UPMC_BETTER_HIGHER
};

/**
 * struct upmc_pair - a condition, a label or a formula
 * @next: the next one, or NULL
 * @key: its name
 * @value: its text
 * @better: what a formula's definition states, if anything; see upmc_which_is_better()
 */
struct upmc_pair {
	const struct upmc_pair *next;
	const char *key;
	const char *value;
	enum upmc_better better;
};

/**
 * struct upmc_evidence - how one quantity differs between the classes of a test for constant time
 * @leak: true if it differs by more than chance explains
 * @exact: true if nearly all the samples of a class have the same count
 * @t: the size of Welch's t, which is infinite if the classes differ and neither varies. For exact counts it
 *	compares the shares of samples with another count.
 * @difference: the mean per call of class 1, less that of class 0
 * @resolution: the least such difference that would have been found in 19 tests of 20
 */
struct upmc_evidence {
	bool leak, exact;
	double t, difference, resolution;
};

/**
 * struct upmc_metric - a series: the samples of one event, or of time, in one benchmark
 * @next: the next one, or NULL
 * @name: the event, or UPMC_TIME
 * @pass: which run of the benchmark counted it, from 0
 * @lost: how many samples were dropped because the counters were lost
 * @overhead: the count of a batch of empty calls, with the reads around it
 * @nr_samples: how many were kept; with none, the figures below are 0
 * @counts: the count of each batch, @overhead included
 * @switched: for each sample, whether a context switch touched it
 * @nr_switched: how many of those there are
 * @sorted: the samples per call in rising order, less @overhead but with a @loop that @overlaps
 * @min: the least of @sorted
 * @median: their median
 * @p90: their 90th percentile
 * @p99: their 99th percentile
 * @max: their greatest
 * @spread: their interquartile range
 * @p999: their 99.9th percentile
 * @q1: their first quartile
 * @q3: their third quartile
 * @loop: what the runner's loop and calls count in a batch, without the reads
 * @doubt: with @overlaps, how far the reads of a batch may be from what was subtracted for them
 * @overlaps: true if the loop can run in the shadow of the body, as it can for time and cycles, so
 *	that only the reads are subtracted
 * @evidence: in class 1 of a test for constant time, how the series differs from class 0; else NULL
 */
struct upmc_metric {
	const struct upmc_metric *next;
	const char *name;
	uint64_t pass;
	uint64_t lost;
	uint64_t overhead;
	size_t nr_samples;
	const uint64_t *counts;
	const bool *switched;
	size_t nr_switched;
	const double *sorted;
	double min, median, p90, p99, max, spread, p999, q1, q3;
	uint64_t loop, doubt;
	bool overlaps;
	const struct upmc_evidence *evidence;
};

#define UPMC_BENCHMARK_PROCESS (1U << 0) /* its events were counted in all threads and children */
#define UPMC_BENCHMARK_RUNS (1U << 1) /* each sample is a whole run, as for a command */

/**
 * struct upmc_benchmark - one measured job, at one size
 * @next: the next one, or NULL
 * @name: the job's name, followed in a sweep by a slash and the size
 * @batch: calls per sample
 * @work: units of work per call, or 0
 * @unit: their name, or NULL
 * @metrics: a series for time, then one for each event in each pass that counted it
 * @formulas: those of the result
 * @size: the job's n, or 0
 * @cpu_ns: the CPU time that its thread took during the first pass, or 0 if that is not known
 * @other_cpu_ns: the CPU time of the process's other threads and its children meanwhile
 * @flags: UPMC_BENCHMARK_PROCESS and UPMC_BENCHMARK_RUNS
 * @flaw: why its samples are not those of whole runs, or NULL
 */
struct upmc_benchmark {
	const struct upmc_benchmark *next;
	const char *name;
	uint64_t batch;
	uint64_t work;
	const char *unit;
	const struct upmc_metric *metrics;
	const struct upmc_pair *formulas;
	uint64_t size;
	uint64_t cpu_ns, other_cpu_ns;
	uint32_t flags;
	const char *flaw;
};

/**
 * struct upmc_region - the calls of one call path on one thread
 * @next: the thread's next region, or NULL; a region comes after its parent
 * @parent: the region around it, or NULL
 * @index: its position in the thread's list, from 0
 * @depth: how many regions are around it
 * @name: its name
 * @calls: how many calls were measured
 * @lost: how many more were dropped because the counters were lost
 * @unfinished: how many of @calls a stop or an exit cut short
 * @open: 1 if a further call was under way when the result was taken
 * @reads: how often upmc_region_read() read it
 * @total: for each quantity of the thread, the sum over @calls, inner regions included
 * @self: the same without inner regions
 * @min: the least of one call, inner regions included
 * @max: the greatest
 * @last_read: the latest of @reads, or NULL
 * @in_coroutine: how many of @calls were scopes of a coroutine. If that was suspended, they
 *	include what the thread did meanwhile.
 */
struct upmc_region {
	const struct upmc_region *next;
	const struct upmc_region *parent;
	size_t index;
	size_t depth;
	const char *name;
	uint64_t calls, lost, unfinished, open, reads;
	const uint64_t *total, *self, *min, *max, *last_read;
	uint64_t in_coroutine;
};

/**
 * struct upmc_thread - the regions of one thread
 * @next: the next one, or NULL
 * @tid: the thread's ID
 * @name: its name at its first region
 * @note: why it recorded time alone, or NULL
 * @errors: how many of its region calls were refused
 * @first_error: the message of the first, or NULL
 * @nr_metrics: how many quantities it measured, at least 1
 * @metrics: their names: UPMC_TIME, then the events
 * @nr_regions: the length of @regions
 * @regions: the list
 * @cpu_ns: all the CPU time that it has taken, also outside regions, or 0 if that is not known
 */
struct upmc_thread {
	const struct upmc_thread *next;
	uint64_t tid;
	const char *name;
	const char *note;
	uint64_t errors;
	const char *first_error;
	size_t nr_metrics;
	const char *const *metrics;
	size_t nr_regions;
	const struct upmc_region *regions;
	uint64_t cpu_ns;
};

/**
 * struct upmc_counter_result - a software counter
 * @next: the next one, or NULL
 * @name: its name
 * @value: its value
 */
struct upmc_counter_result {
	const struct upmc_counter_result *next;
	const char *name;
	int64_t value;
};

/**
 * struct upmc_timer_result - a timer
 * @next: the next one, or NULL
 * @name: its name
 * @starts: how often it was started
 * @lap: its current lap
 * @total: its total
 */
struct upmc_timer_result {
	const struct upmc_timer_result *next;
	const char *name;
	uint64_t starts;
	struct upmc_times lap, total;
};

/**
 * struct upmc_result - what one process measured; each member is a list, NULL if empty
 * @conditions: the machine and the run: "cpu", "kernel", "backend" and so on
 * @labels: the user's own
 * @benchmarks: in the order in which they ran
 * @threads: in the order of their first regions
 * @counters: in the order of their creation
 * @timers: likewise
 * @formulas: the metrics that were asked for, each with its formula for upmc_formula_value()
 */
struct upmc_result {
	const struct upmc_pair *conditions;
	const struct upmc_pair *labels;
	const struct upmc_benchmark *benchmarks;
	const struct upmc_thread *threads;
	const struct upmc_counter_result *counters;
	const struct upmc_timer_result *timers;
	const struct upmc_pair *formulas;
};

/**
 * upmc_label() - label this process's results, with a commit for instance
 * @key: the label's name; this replaces an earlier label of that name, also one in UPMC_LABELS
 * @value: its text
 *
 * Return: 0, -EINVAL or -ENAMETOOLONG for @key, or -ENOMEM.
 */
int upmc_label(const char *key, const char *value);

/**
 * upmc_result_snapshot() - copy this process's regions, counters and timers
 * @result: receives the copy, for upmc_result_free()
 *
 * Other threads may go on measuring meanwhile.
 *
 * Return: 0 or -ENOMEM.
 */
int upmc_result_snapshot(struct upmc_result **result);

/**
 * upmc_result_create() - make an empty result, for measurements that the program took itself
 * @result: receives the result, for upmc_result_free(), or NULL on failure
 *
 * The caller may set its member formulas, to a plan's for instance. They must outlive the result.
 *
 * Return: 0 or -ENOMEM.
 */
int upmc_result_create(struct upmc_result **result);

/**
 * upmc_result_add_benchmark() - add a benchmark to the end of a result
 * @benchmark: receives the benchmark, which belongs to @result, or NULL on failure
 * @result: from upmc_result_create()
 * @name: its name, of at most UPMC_RESULT_MAX_NAME bytes, which is copied
 *
 * It has a batch of 1 and the formulas that @result has now. The caller adds its series, time
 * first, and may set the members that describe its work, its CPU time, its flags and its flaw.
 *
 * Return: 0, -EINVAL for a bad @name, or -ENOMEM.
 */
int upmc_result_add_benchmark(struct upmc_benchmark **benchmark, struct upmc_result *result,
			      const char *name);

/**
 * upmc_result_add_series() - add the samples of time or of one event to a benchmark
 * @series: receives the series with its figures worked out, or NULL on failure
 * @result: the result
 * @benchmark: from upmc_result_add_benchmark() of @result
 * @name: UPMC_TIME or the event, of at most UPMC_MAX_LIST_BYTES bytes, which is copied
 * @samples: each from 0 to 2^64; they are copied, and a file holds them as whole counts
 * @n: how many, perhaps none
 *
 * The caller may then set the members pass and lost.
 *
 * Return: 0, -EINVAL for a bad @name or a sample out of range, -E2BIG if @benchmark has time
 * and UPMC_MAX_EVENTS events already, or -ENOMEM.
 */
int upmc_result_add_series(struct upmc_metric **series, struct upmc_result *result,
			   struct upmc_benchmark *benchmark, const char *name,
			   const double *samples, size_t n);

/**
 * upmc_result_set_conditions() - record this machine, this process and its labels in a result
 * @result: from upmc_result_create()
 * @backend: the back end that counted @events; it is not used without any
 * @events: the names of the events that were counted
 * @n: how many
 * @left_out: why other events that were asked for were not counted, or NULL
 * @cpus: UPMC_MAX_CPUS flags, set for the CPUs on which the work ran; none is set if they are
 *	unknown. NULL stands for those that the calling thread may use.
 *
 * The program's build ID is left out, since the samples may be those of another program.
 * Work on several core types is recorded as such, as in "efficiency + performance". With @cpus NULL
 * that gives "unknown". With any events, this also measures the core's clock, as
 * upmc_effective_mhz() does, if the thread is on the work's core type.
 *
 * Return: 0, -EINVAL for events without the back end that counted them, or -ENOMEM.
 */
int upmc_result_set_conditions(struct upmc_result *result, enum upmc_backend_id backend,
			       const char *const *events, size_t n, const char *left_out,
			       const bool *cpus);

/**
 * upmc_cpu_kinds() - tell which CPUs a result's conditions do not tell apart
 * @kinds: receives UPMC_MAX_CPUS numbers. CPUs with the same core type and governor get the same
 *	one, from 1 up. The others get 0: those that are absent, offline or past the 1,024th.
 *
 * On a hybrid that the kernel does not know, the calling thread runs on each CPU for a moment.
 *
 * Return: the number of kinds.
 */
unsigned int upmc_cpu_kinds(uint8_t *kinds);

/**
 * upmc_result_path() - choose and prepare the place of a result file, before measuring
 * @path: receives the path for upmc_result_save(), or NULL on failure; the caller frees it
 * @given: a path as upmc_result_write() takes it, or a folder: one that exists, or that ends in
 *	a slash
 *
 * In a folder, the file gets a name that no other process will choose. MPI ranks above 0 add their
 * number to a given name, as in "run-rank1.json". The folder of the file is created if need be, but
 * not the file. A file that exists must be writable, and empty or a result, which may be damaged.
 *
 * Return: 0, -EINVAL for an empty @given, -EEXIST for a file that is no result, -ENOMEM, or the
 * reason why the file or its folder is not writable.
 */
int upmc_result_path(char **path, const char *given);

/**
 * upmc_result_save() - write a result file, but never a part in the place of a whole result
 * @result: the result, which is not whole if it or one of its benchmarks has a flaw
 * @path: from upmc_result_path()
 * @written: NULL, or receives the path that was written, or NULL on failure; the caller frees it
 *
 * If @result is not whole and the file at @path is, it goes beside that file: "NAME.partial.json"
 * stands for both "NAME.json" and "NAME". Should that name be taken by anything but another part,
 * ".partial" is added again. Saving a whole result removes the part beside it.
 *
 * Return: 0, or an error of upmc_result_path() or upmc_result_write(); then no file has changed.
 */
int upmc_result_save(const struct upmc_result *result, const char *path, char **written);

/**
 * upmc_result_write() - write a result file, or replace one atomically
 * @result: the result
 * @path: the file. A device, a pipe or a name under /dev/fd is appended to, and "-" is standard
 *	output.
 *
 * Return: 0, or the negative errno of the call that failed; then the old file is untouched.
 */
int upmc_result_write(const struct upmc_result *result, const char *path);

/**
 * upmc_result_read() - read a result file
 * @result: receives the result, for upmc_result_free(), or NULL on failure
 * @file: the stream, which is read to its end
 * @name: what messages call it
 *
 * Return: 0, -EBADMSG for a truncated or damaged file or one of another kind, -EPROTONOSUPPORT
 * for a newer format, -EFBIG for a record past UPMC_RESULT_MAX_BYTES, -ENOMEM, or the error of reading.
 */
int upmc_result_read(struct upmc_result **result, FILE *file, const char *name);

/**
 * upmc_result_free() - free a result and all that it points to
 * @result: the result, or NULL
 */
void upmc_result_free(struct upmc_result *result);

/**
 * upmc_result_print_conditions() - print any flaw, the machine, the back end and the labels
 * @file: the stream
 * @result: the result
 */
void upmc_result_print_conditions(FILE *file, const struct upmc_result *result);

/**
 * upmc_pair_find() - look up a condition or a label
 * @list: the list
 * @key: its name
 *
 * Return: its value, or NULL.
 */
const char *upmc_pair_find(const struct upmc_pair *list, const char *key);

/**
 * upmc_metric_find() - look up one series of a benchmark
 * @benchmark: the benchmark
 * @name: an event or UPMC_TIME, in any letter case
 *
 * Return: the first series of that name, or NULL.
 */
const struct upmc_metric *upmc_metric_find(const struct upmc_benchmark *benchmark,
					   const char *name);

/**
 * upmc_metric_bound() - tell whether a series is too near the runner's own cost to be resolved
 * @benchmark: the benchmark
 * @series: one of its series
 *
 * Return: NAN if the median stands. Otherwise a call costs anything from 0 up to the figure given.
 */
double upmc_metric_bound(const struct upmc_benchmark *benchmark, const struct upmc_metric *series);

/**
 * upmc_sort() - put values in rising order
 * @values: the values
 * @n: how many
 */
void upmc_sort(double *values, size_t n);

/**
 * upmc_percentile() - take a percentile, interpolating between neighbours
 * @sorted: values in rising order
 * @n: how many, at least 1
 * @percent: 0 to 100
 *
 * Return: the percentile.
 */
double upmc_percentile(const double *sorted, size_t n, double percent);

/**
 * upmc_ratio() - work out instructions per cycle or a miss rate
 * @i: which ratio, from 0
 * @names: the names of some events
 * @values: their values
 * @n: how many
 * @ratio: receives the ratio, or NAN if those events do not give it
 *
 * Return: its name, such as "IPC" or "branch-miss%", or NULL past the last one.
 */
const char *upmc_ratio(size_t i, const char *const *names, const double *values, size_t n,
		       double *ratio);

/**
 * upmc_benchmark_ratio() - work out a ratio from a benchmark's medians
 * @benchmark: the benchmark
 * @i: which ratio, from 0
 * @ratio: receives the ratio, or NAN
 *
 * Return: as upmc_ratio().
 */
const char *upmc_benchmark_ratio(const struct upmc_benchmark *benchmark, size_t i, double *ratio);

/**
 * upmc_which_is_better() - tell which way a quantity is better, on any machine
 * @formulas: those of a result or a plan, or NULL
 * @name: UPMC_TIME, an event, one of @formulas or a ratio of upmc_ratio(), in any letter case
 *
 * Time and events are better when lower. A formula that states no direction has that of the
 * built-in metric of its name, whatever its modifiers. Failing that, it is better when lower if it
 * can only rise with its counts, as a sum does.
 *
 * Return: the direction, or UPMC_BETTER_UNKNOWN for any other formula, such as "a / b".
 */
enum upmc_better upmc_which_is_better(const struct upmc_pair *formulas, const char *name);

#define UPMC_REASON_SIZE 320

/**
 * struct upmc_derived - a value that is worked out from counts
 * @name: that of a formula, or of a ratio of upmc_ratio()
 * @formula: the formula's text, or NULL for a ratio
 * @value: the value, or NAN if the counts do not give it
 * @split: true if @value had to be taken from several passes of the benchmark
 * @with_loop: true if giving the runner's loop back to some of its parts changed @value by over 1%
 * @reason: why a formula has no value, as upmc_formula_reason() gives it; else ""
 *
 * It is valid during the call that it is given to. Its strings last as long as the formulas do.
 */
struct upmc_derived {
	const char *name;
	const char *formula;
	double value;
	bool split;
	bool with_loop;
	char reason[UPMC_REASON_SIZE];
};

typedef void upmc_derived_fn(const struct upmc_derived *derived, void *arg);

/**
 * upmc_derive() - work out what a report shows beside some counts
 * @formulas: those of a result or a plan, or NULL
 * @names: the names of some events, and UPMC_TIME if a formula uses it
 * @values: their values, such as a region's totals
 * @n: how many
 * @visit: is given each of @formulas, and then each ratio whose name no formula has
 * @arg: for @visit
 */
void upmc_derive(const struct upmc_pair *formulas, const char *const *names, const double *values,
		 size_t n, upmc_derived_fn *visit, void *arg);

/**
 * upmc_benchmark_derive() - as upmc_derive(), for a benchmark's formulas and medians
 * @benchmark: the benchmark
 * @visit: as for upmc_derive()
 * @arg: for @visit
 *
 * A formula takes its events from one pass if it can. If one of them still holds the runner's loop,
 * as time and cycles do, the others get it back, so that all are counts of the same code.
 */
void upmc_benchmark_derive(const struct upmc_benchmark *benchmark, upmc_derived_fn *visit,
			   void *arg);

/**
 * upmc_effective_mhz() - measure the clock of the calling thread's core, in under a millisecond
 * @opts: how to open the set of "cycles" that this takes, or NULL
 *
 * Return: cycles per microsecond, or 0 if cycles cannot be counted.
 */
double upmc_effective_mhz(const struct upmc_opts *opts);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif /* UPMC_RESULT_H */
