/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The benchmark runner: the cost of one call of a function, or of one pass through a block. */
#ifndef UPMC_BENCH_H
#define UPMC_BENCH_H

#include <upmc.h>
#include <upmc/result.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Runs jobs and keeps their results. It belongs to the thread that opened it. */
struct upmc_bench;

#define UPMC_BENCH_PIN (1U << 0)
#define UPMC_BENCH_PROCESS (1U << 1)

/**
 * struct upmc_bench_opts - how to run benchmarks; all zeros gives the defaults
 * @size: sizeof(struct upmc_bench_opts)
 * @flags: UPMC_BENCH_PIN keeps the thread on @cpu until the runner is closed.
 *	UPMC_BENCH_PROCESS counts all threads and children, as UPMC_PROCESS does for a set.
 * @cpu: the CPU, with UPMC_BENCH_PIN
 * @samples: per benchmark and pass; by default 101, or as few as 5 to stay within a second
 * @events: events and metrics. NULL takes UPMC_EVENTS, else "cycles,instructions" where those can be
 *	counted. Time is always measured, and "" measures nothing else.
 * @filter: an extended regular expression; only benchmarks whose names match it run
 * @warm_up_us: how long each benchmark runs before it is measured; 10,000 by default
 */
struct upmc_bench_opts {
	uint32_t size;
	uint32_t flags;
	uint32_t cpu;
	uint32_t samples;
	const char *events;
	const char *filter;
	size_t warm_up_us;
};

/**
 * struct upmc_job - what to measure; initialise it with UPMC_JOB()
 * @size: sizeof(struct upmc_job)
 * @name: at most 255 bytes, and not that of an earlier job
 * @run: the function to measure; a block has none
 * @setup: called before each sample and not measured, or NULL
 * @arg: passed to both
 * @n: the size of the problem, passed to both
 * @n_max: if not 0, sweep: measure each size from @n up to this one
 * @n_factor: what a sweep multiplies the size by; 2 by default
 * @unit: the name of a unit of work, such as "byte", to report the cost of one
 * @work: units of work per call; by default the size
 * @batch: calls per sample; by default 1 with @setup, else enough to fill 50 microseconds
 */
struct upmc_job {
	size_t size;
	const char *name;
	void (*run)(void *arg, size_t n);
	void (*setup)(void *arg, size_t n);
	void *arg;
	size_t n;
	size_t n_max;
	size_t n_factor;
	const char *unit;
	size_t work;
	size_t batch;
};

/* The name, then any other members: UPMC_JOB("sum", .run = sum, .n = 4096, .unit = "byte") */
#ifndef __cplusplus
#define UPMC_JOB(...)                                                \
	{                                                            \
		.size = sizeof(struct upmc_job), .name = __VA_ARGS__ \
	}
#endif

/**
 * upmc_bench_main() - be the main function of a benchmark program
 * @argc: from main()
 * @argv: from main(); --help lists the options
 * @opts: what the options override, or NULL
 * @benchmarks: runs the jobs; it need not check them for errors
 *
 * This prints the results on standard output and errors on standard error. Its result file has a
 * flaw unless all the benchmarks ran, and is written as by upmc_result_save(). A copy goes into the
 * folder that the environment's UPMC_BENCH_COPY names.
 *
 * Return: the exit status: 0, 1 after an error or a leak, or 2 for bad options.
 */
int upmc_bench_main(int argc, char **argv, const struct upmc_bench_opts *opts,
		    void (*benchmarks)(struct upmc_bench *bench));

/**
 * upmc_bench_open() - open a runner, for a program that has a main function of its own
 * @bench: receives the runner, or NULL on failure
 * @opts: options, or NULL
 *
 * Return: 0, an error of upmc_open() for an event, -ENXIO for a CPU that the thread cannot
 * run on, or -EINVAL.
 */
int upmc_bench_open(struct upmc_bench **bench, const struct upmc_bench_opts *opts);

/**
 * upmc_bench_close() - free a runner and its results, and unpin the thread
 * @bench: the runner, or NULL
 */
void upmc_bench_close(struct upmc_bench *bench);

/**
 * upmc_bench_run() - measure a function
 * @bench: the runner
 * @job: the job
 *
 * The instructions and branches of calling an empty function are subtracted. Its time and cycles are
 * not, since the function's own work may overlap them.
 *
 * Return: 0, also if the filter leaves the job out, -EEXIST for a name that was used before,
 * -EINVAL, or an error of upmc_open().
 */
int upmc_bench_run(struct upmc_bench *bench, const struct upmc_job *job);

/**
 * upmc_bench_constant_time() - test whether a function's cost depends on its input
 * @bench: the runner
 * @job: the job, without a size. Before each sample the runner draws a class of input, 0 or 1, and
 *	passes it as n to the job's set-up and function. The set-up is first called for the other class,
 *	so that the core has run the same code whichever class is measured.
 *
 * The samples become the benchmarks NAME/class0 and NAME/class1, and each series of the second has
 * the evidence. By default there are 16,000 in all, of one call each, or as few as 100 to stay
 * within a second. Finding no leak does not prove that there is none.
 *
 * Return: 1 for a leak, 0 if none was found or the filter leaves the job out, -ESTALE if the counters
 * were lost in too many samples, or an error of upmc_bench_run().
 */
int upmc_bench_constant_time(struct upmc_bench *bench, const struct upmc_job *job);

/**
 * upmc_bench_pause() - leave what follows out of the measurement, until upmc_bench_resume()
 * @bench: the runner whose job is under way on this thread
 *
 * With the module, neither makes a system call. The runner subtracts what a pause costs, except
 * for the few instructions that call the two functions. Each call of the job must resume what it
 * has paused; otherwise the job fails with -EINVAL.
 */
void upmc_bench_pause(struct upmc_bench *bench);

/**
 * upmc_bench_resume() - go on measuring after upmc_bench_pause()
 * @bench: the runner
 */
void upmc_bench_resume(struct upmc_bench *bench);

/**
 * upmc_bench_result() - get what was measured so far
 * @bench: the runner
 * @result: receives the benchmarks that finished, valid until the runner is closed
 *
 * If a job has failed, the result has the condition "flaw".
 *
 * Return: 0, or the first error of any job, with its message in upmc_errmsg().
 */
int upmc_bench_result(struct upmc_bench *bench, const struct upmc_result **result);

/**
 * upmc_bench_print() - print benchmarks as a table
 * @file: the stream
 * @benchmarks: an array of them
 * @n: its length
 *
 * Return: 0 or -ENOMEM.
 */
int upmc_bench_print(FILE *file, const struct upmc_benchmark *const *benchmarks, size_t n);

/**
 * upmc_keep() - make the compiler compute a value, and finish all stores, as if something used them
 * @...: an expression of any type; a large object stays where it is
 */
#ifdef __cplusplus
#define upmc_keep(...) upmc_keep_value(__VA_ARGS__)
#elif defined(__clang__)
#define upmc_keep(...) __asm__ __volatile__("" : : "r,m"((__VA_ARGS__)) : "memory")
#else
#define upmc_keep(...) UPMC_KEEP((__VA_ARGS__))
/*
 * With the constraint "r,m" GCC first copies a structure, and with "m" it refuses a temporary. So a
 * large lvalue gets "m". C has no test for an lvalue, so this goes by the text: *p, p->member or
 * array[i].
 */
#define UPMC_KEEP(value)                                                                     \
	(UPMC_IS_LARGE(value) && UPMC_LOOKS_LIKE_LVALUE(#value) ?                            \
		 UPMC_KEEP_AS("m", __builtin_choose_expr(UPMC_IS_LARGE(value), value, "")) : \
		 UPMC_KEEP_AS("r,m", value))
#define UPMC_KEEP_AS(where, value) \
	__extension__({ __asm__ __volatile__("" : : where(value) : "memory"); })
#define UPMC_IS_LARGE(value)                                                \
	(__builtin_classify_type(value) >= 12 /* a structure or union */ && \
	 sizeof((void)0, value) > 2 * sizeof(void *))
#define UPMC_LOOKS_LIKE_LVALUE(text)                                     \
	(!__builtin_strchr(text, '=') && !__builtin_strchr(text, '?') && \
	 (!__builtin_strncmp(text, "(*", 2) || !__builtin_strchr(&text[1], '(')))
#endif

/**
 * upmc_hide() - make the compiler forget what it knows of a variable
 * @variable: an integer or a pointer
 */
#define upmc_hide(variable) __asm__ __volatile__("" : "+r"(variable))

/* What UPMC_BENCH() is made of. It is compiled into programs, so it is frozen. */
struct upmc_bench *upmc_bench_begin(struct upmc_bench *bench, const struct upmc_job *job,
				    void (*empty)(struct upmc_bench *bench));
const size_t *upmc_bench_series(struct upmc_bench *bench);
const size_t *upmc_bench_sample(struct upmc_bench *bench);
/* Without an @empty function, the block's own code runs the empty loop whenever this says so. */
int upmc_bench_wants_empty(const struct upmc_bench *bench);

#pragma GCC visibility pop
#ifdef __cplusplus
}

extern "C++" {
template <typename T> UPMC_ALWAYS_INLINE void upmc_keep_in(const T &value, char (*)[1])
{
	__asm__ __volatile__("" : : "r,m"(value) : "memory");
}

template <typename T> UPMC_ALWAYS_INLINE void upmc_keep_in(const T &value, char (*)[2])
{
	__asm__ __volatile__("" : : "m"(value) : "memory");
}

template <typename T> UPMC_ALWAYS_INLINE void upmc_keep_value(T *value)
{
	__asm__ __volatile__("" : : "r,m"(value) : "memory");
}

/* With the constraint "r,m" GCC first copies the object, so a large one gets "m". */
template <typename T> UPMC_ALWAYS_INLINE void upmc_keep_value(const T &value)
{
	enum {
		IN_MEMORY = sizeof(T) > 2 * sizeof(void *) || !__is_trivially_copyable(T)
	};

	upmc_keep_in(value, static_cast<char(*)[1 + IN_MEMORY]>(nullptr));
}
}
#endif

/*
 * Runs a statement in batches, with one call between them that ends a sample and starts the
 * next. The first batch is discarded. Each later one is entered by the loop's own jump, and loads
 * its length from memory. So the loop costs the same around any statement, wherever the compiler
 * aligns it and whichever register it counts in.
 *
 * The size is loaded anew for each call, so that the compiler cannot move work on it out of the loop.
 */
#define UPMC_BENCH_LOOP(bench, size)                                          \
	for (upmc_left = *upmc_bench_sample(bench), upmc_more = 1; upmc_more; \
	     upmc_more = __extension__({                                      \
		     __asm__ __volatile__("" : : "r"(upmc_left) : "memory");  \
		     __builtin_expect(--upmc_left != 0, 1) ||                 \
			     (upmc_left = *upmc_bench_sample(bench));         \
	     }))                                                              \
		for (upmc_n = *(size), upmc_once = 1; upmc_once; upmc_once = 0)

/* A block's empty loop has the same variables, in the same function, and so is compiled alike. */
#define UPMC_BENCH_VARIABLES upmc_left, upmc_more, upmc_once, upmc_n __attribute__((__unused__))

/**
 * UPMC_BENCH() - measure the statement that follows
 * @bench: the runner
 * @...: the arguments of UPMC_JOB()
 *
 * The statement finds the size in upmc_n. It must not leave by goto or return; break ends one
 * call. The loop is subtracted as the call is in upmc_bench_run(), and upmc_bench_result() returns
 * any error.
 */
#define UPMC_BENCH(bench, ...) UPMC_BENCH_JOB(bench, UPMC_JOB(__VA_ARGS__))

#define UPMC_BENCH_JOB(bench, ...)                                                       \
	for (struct upmc_bench *upmc_runner = __extension__({                            \
		     const struct upmc_job upmc_block = __VA_ARGS__;                     \
		     upmc_bench_begin(bench, &upmc_block, NULL);                         \
	     });                                                                         \
	     upmc_runner; upmc_runner = NULL)                                            \
		for (size_t UPMC_BENCH_VARIABLES, *upmc_size;                            \
		     (upmc_size = (size_t *)(uintptr_t)upmc_bench_series(upmc_runner));) \
			if (upmc_bench_wants_empty(upmc_runner)) {                       \
				UPMC_BENCH_LOOP(upmc_runner, upmc_size)                  \
					__asm__ __volatile__("");                        \
			} else                                                           \
				UPMC_BENCH_LOOP(upmc_runner, upmc_size)

#ifdef __cplusplus
/* C++ compilers warn of members that are left out, except in the macro of a system header. */
#if __INCLUDE_LEVEL__
#pragma GCC system_header
#endif
#define UPMC_JOB(...)                                                \
	upmc_job                                                     \
	{                                                            \
		.size = sizeof(struct upmc_job), .name = __VA_ARGS__ \
	}
#endif

#endif /* UPMC_BENCH_H */
