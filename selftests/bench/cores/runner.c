// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * The runner on two CPUs of different types. The guests have no frequency scaling and equal
 * capacities, so each test that needs those puts files of its own over a CPU's folder. A guest's
 * clock follows its instructions, so the times here do not depend on the machine outside.
 */
#include <kselftest_harness.h>
#include <pthread.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/stat.h>

#include <upmc/bench.h>

#include "machine.h"
#include "workload.h"

#ifdef __x86_64__
#define BIG 0
#define BIG_TYPE "performance"
#define SMALL_TYPE "efficiency"
#else
#define BIG 1
#define BIG_TYPE "Arm 0x41/0xd08"
#define SMALL_TYPE "Arm 0x41/0xd03"
#endif
#define SMALL (1 - BIG)
#define BOTH_TYPES SMALL_TYPE " + " BIG_TYPE

#define ONLY(cpu) (1U << (cpu))
#define BOTH 3U

static unsigned int affinity(void)
{
	cpu_set_t cpus;

	sched_getaffinity(0, sizeof(cpus), &cpus);
	return CPU_ISSET(0, &cpus) | CPU_ISSET(1, &cpus) << 1;
}

/* Leaves the thread on @cpu, and free to move. */
static void start_on(int cpu)
{
	cpu_set_t cpus;

	pin_thread(0, cpu);
	CPU_ZERO(&cpus);
	CPU_SET(0, &cpus);
	CPU_SET(1, &cpus);
	sched_setaffinity(0, sizeof(cpus), &cpus);
}

/* Only this process sees the empty folder, and it goes with the process. */
static void cover(const char *folder)
{
	if (unshare(CLONE_NEWNS) || mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) ||
	    mount("none", folder, "tmpfs", 0, NULL))
		abort();
}

static void put(const char *path, const char *line)
{
	FILE *file = fopen(path, "w");

	fprintf(file, "%s\n", line);
	fclose(file);
}

/* Covers the folder of @cpu, and makes it the working directory. */
static void cover_cpu(int cpu)
{
	char folder[64];

	sprintf(folder, "/sys/devices/system/cpu/cpu%d", cpu);
	cover(folder);
	if (chdir(folder) || mkdir("cpufreq", 0755) || mkdir("cpufreq/ondemand", 0755))
		abort();
	put("cpu_capacity", "1024");
}

static uint64_t now_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000ULL + now.tv_nsec / 1000000;
}

static void nothing(void *arg, size_t n)
{
}

/* Returns how many milliseconds the benchmark took. */
static uint64_t run(struct upmc_bench *bench, const char *name)
{
	const struct upmc_job job = UPMC_JOB(name, .run = nothing);
	uint64_t start = now_ms();

	if (upmc_bench_run(bench, &job))
		abort();
	return now_ms() - start;
}

static const char *condition(struct upmc_bench *bench, const char *key)
{
	const struct upmc_result *result;

	if (upmc_bench_result(bench, &result))
		abort();
	return upmc_pair_find(result->conditions, key);
}

FIXTURE(runner)
{
	struct upmc_bench_opts opts;
	struct upmc_bench *bench;
};

static FIXTURE_SETUP(runner)
{
	self->opts = (struct upmc_bench_opts){
		.size = sizeof(self->opts), .events = "", .samples = 5, .warm_up_us = 1
	};
	self->bench = NULL;
	start_on(SMALL);
}

static FIXTURE_TEARDOWN(runner)
{
	upmc_bench_close(self->bench);
}

TEST_F(runner, stays_on_the_big_core_until_it_is_closed)
{
	struct upmc_bench *bench;

	ASSERT_OK(upmc_bench_open(&bench, &self->opts));
	EXPECT_EQ(ONLY(BIG), affinity());
	run(bench, "a");
	EXPECT_STREQ(BIG_TYPE, condition(bench, "core_type"));
	upmc_bench_close(bench);
	EXPECT_EQ(BOTH, affinity());
}

TEST_F(runner, keeps_within_its_affinity)
{
	pin_thread(0, SMALL);
	ASSERT_OK(upmc_bench_open(&self->bench, &self->opts));
	run(self->bench, "a");
	EXPECT_EQ(ONLY(SMALL), affinity());
	EXPECT_STREQ(SMALL_TYPE, condition(self->bench, "core_type"));
}

TEST_F(runner, believes_the_capacity_before_the_name)
{
	cover_cpu(BIG);
	put("cpu_capacity", "400");
	cover_cpu(SMALL);
	ASSERT_OK(upmc_bench_open(&self->bench, &self->opts));
	EXPECT_EQ(ONLY(SMALL), affinity());
}

TEST_F(runner, needs_no_list_from_perf)
{
	cover("/sys/bus/event_source/devices");
	ASSERT_OK(upmc_bench_open(&self->bench, &self->opts));
	run(self->bench, "a");
	EXPECT_STREQ(BIG_TYPE, condition(self->bench, "core_type"));
	EXPECT_EQ(ONLY(BIG), affinity());
}

TEST_F(runner, leaves_a_whole_process_all_its_cores)
{
	const char *type;

	self->opts.flags = UPMC_BENCH_PROCESS;
	ASSERT_OK(upmc_bench_open(&self->bench, &self->opts));
	run(self->bench, "a");
	EXPECT_EQ(BOTH, affinity());
	type = condition(self->bench, "core_type");
	EXPECT_TRUE(!strcmp(type, "unknown") || !strcmp(type, BOTH_TYPES)) TH_LOG("%s", type);
}

static void *sleep_for_good(void *unused)
{
	pause();
	return NULL;
}

TEST_F(runner, allows_for_older_threads_of_the_process)
{
	pthread_t thread;

	ASSERT_EQ(0, pthread_create(&thread, NULL, sleep_for_good, NULL));
	self->opts.flags = UPMC_BENCH_PROCESS | UPMC_BENCH_PIN;
	self->opts.cpu = BIG;
	ASSERT_OK(upmc_bench_open(&self->bench, &self->opts));
	run(self->bench, "a");
	EXPECT_STREQ("unknown", condition(self->bench, "core_type"));
}

TEST_F(runner, records_where_the_benchmarks_ran)
{
	cover_cpu(BIG);
	put("cpufreq/scaling_governor", "performance");
	cover_cpu(SMALL);
	put("cpufreq/scaling_governor", "ondemand");
	self->opts.events = "cycles";
	ASSERT_OK(upmc_bench_open(&self->bench, &self->opts));
	run(self->bench, "a");
	EXPECT_STRNE("unknown", condition(self->bench, "effective_mhz"));

	pin_thread(0, SMALL);
	EXPECT_STREQ(BIG_TYPE, condition(self->bench, "core_type"));
	EXPECT_STREQ("performance", condition(self->bench, "governor"));
	EXPECT_STREQ("unknown", condition(self->bench, "effective_mhz"));

	run(self->bench, "b");
	EXPECT_STREQ(BOTH_TYPES, condition(self->bench, "core_type"));
	EXPECT_STREQ("ondemand + performance", condition(self->bench, "governor"));
}

TEST_F(runner, waits_once_for_the_governor)
{
	cover_cpu(BIG);
	put("cpufreq/scaling_governor", "ondemand");
	put("cpufreq/ondemand/sampling_rate", "50000");
	self->opts.warm_up_us = 0;
	ASSERT_OK(upmc_bench_open(&self->bench, &self->opts));
	EXPECT_LE(150, run(self->bench, "a"));
	EXPECT_GT(100, run(self->bench, "b"));
}

TEST_F(runner, does_not_wait_without_a_governor)
{
	self->opts.warm_up_us = 0;
	ASSERT_OK(upmc_bench_open(&self->bench, &self->opts));
	EXPECT_GT(100, run(self->bench, "a"));
}

TEST_F(runner, does_not_wait_after_a_given_warm_up)
{
	cover_cpu(BIG);
	put("cpufreq/scaling_governor", "schedutil");
	ASSERT_OK(upmc_bench_open(&self->bench, &self->opts));
	EXPECT_GT(100, run(self->bench, "a"));
}

TEST_HARNESS_MAIN
