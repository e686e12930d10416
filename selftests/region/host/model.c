// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * Threads make random region calls, also wrong ones, and flush, fork, stop and are cancelled. If
 * the process then exits, its file must agree with a model of what they did. If it is ended in
 * another way, at a random moment, the file must agree with an earlier state of the model.
 */
#include <glob.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/param.h>

#include <kselftest_harness.h>

#include "machine.h"
#include "results.h"
#include "workload.h"

#define THREADS 4
#define STEPS 3000
#define HASTE 500
#define MAX_HISTORY 200000

/* A call is entered just before it ends. */
struct call {
	unsigned int depth;
	bool unfinished;
	uint64_t ticks; /* 0 until the end has told them */
};

/* The name of a region tells its depth, apart from the recursion that runs into the limit. */
struct model {
	pid_t tid;
	unsigned int seed, depth;
	uint64_t errors;
	size_t nr_calls;
	struct call history[MAX_HISTORY + UPMC_REGION_MAX_DEPTH];
};

/* What the first calls of a history add up to, for each depth. */
struct sums {
	uint64_t calls, unfinished, ticks;
	bool ticks_unknown;
};

static struct model *models;
static bool may_flush = true;
static pthread_barrier_t barrier;

uint64_t real_hz(void) __asm__("__real_upmc_ticks_hz");
uint64_t hasty_hz(void) __asm__("__wrap_upmc_ticks_hz");
int real_clock(clockid_t clock, struct timespec *now) __asm__("__real_clock_gettime");
int hasty_clock(clockid_t clock, struct timespec *now) __asm__("__wrap_clock_gettime");

/* suite.mk gives the library these two, so that its time passes faster and it writes more often. */
uint64_t hasty_hz(void)
{
	return real_hz() / HASTE;
}

int hasty_clock(clockid_t clock, struct timespec *now)
{
	int ret = real_clock(clock, now);
	uint64_t ns = HASTE * (uint64_t)now->tv_nsec;

	if (clock == CLOCK_THREAD_CPUTIME_ID)
		*now = (struct timespec){ .tv_sec = HASTE * now->tv_sec + (time_t)(ns / 1000000000),
					  .tv_nsec = (long)(ns % 1000000000) };
	return ret;
}

static void require(bool condition)
{
	if (!condition)
		abort();
}

static void begin(struct model *model)
{
	bool refused = model->depth++ >= UPMC_REGION_MAX_DEPTH;

	require(upmc_region_begin("r") == (refused ? -E2BIG : 0));
	model->errors += refused;
}

static struct call *enter_call(struct model *model, bool unfinished)
{
	struct call *call = &model->history[model->nr_calls];

	*call = (struct call){ .depth = model->depth, .unfinished = unfinished };
	__atomic_store_n(&model->nr_calls, model->nr_calls + 1, __ATOMIC_RELEASE);
	return call;
}

static void end(struct model *model)
{
	bool refused = !model->depth || model->depth > UPMC_REGION_MAX_DEPTH;
	struct call *call;
	uint64_t ticks;

	model->depth -= model->depth > 0;
	if (refused) {
		require(upmc_region_end("r"));
		model->errors++;
		return;
	}
	call = enter_call(model, false);
	require(!upmc_region_end_read("r", &ticks, 1));
	call->ticks = ticks;
}

static void cut_short(struct model *model)
{
	while (model->depth) {
		if (--model->depth < UPMC_REGION_MAX_DEPTH)
			enter_call(model, true);
	}
}

/* A child may end the regions that it has inherited, and no others. */
static int in_child(void *arg)
{
	const struct model *model = arg;

	for (unsigned int i = 0; i < model->depth && i < UPMC_REGION_MAX_DEPTH; i++)
		require(!upmc_region_end("r"));
	return upmc_region_end("r") != -ENOENT;
}

static void step(struct model *model)
{
	unsigned int choice = rand_r(&model->seed) % 1000;

	if (choice < 430) {
		begin(model);
	} else if (choice < 900) {
		end(model);
	} else if (choice < 980) {
		require(choice % 2 ? upmc_region_end("other") : upmc_region_begin(""));
		model->errors++;
	} else if (choice < 985) {
		for (int i = 0; i < UPMC_REGION_MAX_DEPTH + 9; i++)
			begin(model);
	} else if (choice < 996) {
		cut_short(model);
		upmc_region_stop();
	} else if (choice < 998) {
		require(!may_flush || !upmc_region_flush());
	} else {
		require(!reap(spawn(in_child, model)));
	}
}

static void *run(void *arg)
{
	struct model *model = arg;

	model->tid = gettid();
	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, NULL);
	for (int i = 0; i < STEPS; i++)
		step(model);
	/* Its own end, a cancellation or the exit of the process does this. */
	cut_short(model);
	pthread_barrier_wait(&barrier);
	pthread_setcancelstate(PTHREAD_CANCEL_ENABLE, NULL);
	while ((model - models) % 2) {
		upmc_region_flush();
		/* TSan loses sight of the locks of a thread that is cancelled while it sleeps. */
		pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, NULL);
		usleep(100);
		pthread_setcancelstate(PTHREAD_CANCEL_ENABLE, NULL);
		pthread_testcancel();
	}
	while (model - models == 2)
		pause();
	return NULL;
}

static int process(void *unused)
{
	pthread_t threads[THREADS];

	pthread_barrier_init(&barrier, NULL, THREADS + 1);
	for (int i = 0; i < THREADS; i++)
		require(!pthread_create(&threads[i], NULL, run, &models[i]));
	pthread_barrier_wait(&barrier);
	usleep(models[0].seed % 2000);
	for (int i = 0; i < THREADS; i++) {
		if (i % 2)
			pthread_cancel(threads[i]);
		if (i != 2)
			pthread_join(threads[i], NULL);
	}
	pthread_detach(threads[2]);
	exit(0);
}

static void *run_until_killed(void *arg)
{
	struct model *model = arg;

	model->tid = gettid();
	while (model->nr_calls < MAX_HISTORY)
		step(model);
	for (;;)
		pause();
	return NULL;
}

enum ending {
	BY_SIGTERM,
	BY_SIGKILL,
	BY_EXEC,
	BY_EXIT_AT_ONCE,
	NR_ENDINGS
};

static bool is_under_way(const struct model *model)
{
	return __atomic_load_n(&model->nr_calls, __ATOMIC_ACQUIRE) > UPMC_REGION_MAX_DEPTH;
}

static bool flushes(unsigned int seed)
{
	return seed / NR_ENDINGS % 4 == 3;
}

static int doomed_process(void *arg)
{
	unsigned int seed = *(unsigned int *)arg;
	enum ending ending = seed % NR_ENDINGS;
	pthread_t thread;

	may_flush = flushes(seed);
	for (int i = 0; i < THREADS; i++)
		require(!pthread_create(&thread, NULL, run_until_killed, &models[i]));
	/* Each is then well past its first end, by which time there must be a file. */
	for (int i = 0; i < THREADS; i++)
		while (!is_under_way(&models[i]))
			usleep(100);
	usleep(rand_r(&seed) % 30000);

	if (ending == BY_SIGTERM)
		kill(getpid(), SIGTERM);
	if (ending == BY_SIGKILL)
		kill(getpid(), SIGKILL);
	if (ending == BY_EXEC)
		execl("/bin/true", "true", NULL);
	if (ending == BY_EXIT_AT_ONCE)
		_exit(0);
	for (;;)
		pause();
	return 1;
}

static void add_up(struct sums *sums, const struct model *model, size_t nr_calls)
{
	for (const struct call *call = model->history; call < model->history + nr_calls; call++) {
		sums[call->depth].calls++;
		sums[call->depth].unfinished += call->unfinished;
		sums[call->depth].ticks += call->ticks;
		if (!call->ticks)
			sums[call->depth].ticks_unknown = true;
	}
}

/* Checks that @thread has the first calls of its model's history, and returns how many. */
static size_t compare_calls(struct __test_metadata *_metadata, const struct upmc_thread *thread,
			    const struct model *model)
{
	struct sums sums[UPMC_REGION_MAX_DEPTH] = { 0 };
	const struct upmc_region *region;
	size_t nr_calls = 0, nr_open = 0;

	for (region = thread->regions; region; region = region->next)
		nr_calls += region->calls;
	ASSERT_GE(model->nr_calls, nr_calls);
	add_up(sums, model, nr_calls);
	for (region = thread->regions; region; region = region->next) {
		EXPECT_EQ(sums[region->depth].calls, region->calls);
		EXPECT_EQ(sums[region->depth].unfinished, region->unfinished);
		if (!sums[region->depth].ticks_unknown)
			EXPECT_EQ(sums[region->depth].ticks, region->total[1]);
		if (!region->open)
			EXPECT_EQ(region->total[1],
				  region->self[1] + (region->next ? region->next->total[1] : 0));
		nr_open += region->open;
	}
	/* Between two ends, regions only open. */
	if (nr_calls)
		EXPECT_LE(model->history[nr_calls - 1].depth, nr_open);
	if (nr_calls < model->nr_calls)
		EXPECT_GE(model->history[nr_calls].depth + 1, nr_open);
	return nr_calls;
}

static const struct model *model_of(const struct upmc_thread *thread)
{
	for (const struct model *model = models; model < models + THREADS; model++)
		if (model->tid == thread->tid)
			return model;
	abort();
}

FIXTURE(regions)
{
	char folder[32];
};

FIXTURE_SETUP(regions)
{
	models = mmap(NULL, THREADS * sizeof(*models), PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1,
		      0);
	strcpy(self->folder, "/tmp/upmc-model-XXXXXX");
	ASSERT_NE(NULL, mkdtemp(self->folder));
	ASSERT_EQ(0, chdir(self->folder));
	setenv("UPMC_OUTPUT", ".", 1);
	setenv("UPMC_EVENTS", "ticks", 1);
}

FIXTURE_TEARDOWN(regions)
{
	EXPECT_EQ(0, rmdir(self->folder));
}

static void seed_models(unsigned int seed)
{
	for (int i = 0; i < THREADS; i++) {
		memset(&models[i], 0, offsetof(struct model, history));
		models[i].seed = THREADS * seed + i;
	}
}

/* Reads the one file that matches @pattern, and removes it. Gives NULL if there is not one. */
static struct upmc_result *take_file(const char *pattern)
{
	struct upmc_result *result = NULL;
	glob_t files;

	if (glob(pattern, 0, NULL, &files))
		return NULL;
	if (files.gl_pathc == 1) {
		read_result(&result, files.gl_pathv[0]);
		unlink(files.gl_pathv[0]);
	}
	globfree(&files);
	return result;
}

TEST_F_TIMEOUT(regions, the_file_agrees_with_the_model, 120)
{
	for (unsigned int seed = 0; seed < 3; seed++) {
		struct upmc_result *result;
		unsigned int nr = 0;

		seed_models(seed);
		ASSERT_EQ(0, reap(spawn(process, NULL))) TH_LOG("seed %u", seed);
		result = take_file("*");
		ASSERT_NE(NULL, result);
		for (const struct upmc_thread *thread = result->threads; thread;
		     thread = thread->next, nr++) {
			const struct model *model = model_of(thread);

			EXPECT_EQ(model->errors, thread->errors);
			EXPECT_EQ(UPMC_REGION_MAX_DEPTH, thread->nr_regions);
			EXPECT_EQ(model->nr_calls, compare_calls(_metadata, thread, model));
		}
		EXPECT_EQ(THREADS, nr);
		EXPECT_EQ(NULL, upmc_pair_find(result->conditions, "flaw"));
		upmc_result_free(result);
	}
}

TEST_F_TIMEOUT(regions, what_survives_is_an_earlier_state_of_the_model, 120)
{
	static const int statuses[NR_ENDINGS] = {
		[BY_SIGTERM] = -SIGTERM, [BY_SIGKILL] = -SIGKILL
	};
	size_t kept_unasked = 0;

	for (unsigned int seed = 0; seed < 16 * NR_ENDINGS; seed++) {
		struct upmc_result *result;
		size_t kept = 0;

		seed_models(seed);
		ASSERT_EQ(statuses[seed % NR_ENDINGS], reap(spawn(doomed_process, &seed)))
		TH_LOG("seed %u", seed);
		result = take_file("*");
		ASSERT_NE(NULL, result) TH_LOG("seed %u", seed);
		for (const struct upmc_thread *thread = result->threads; thread;
		     thread = thread->next)
			kept += compare_calls(_metadata, thread, model_of(thread));
		EXPECT_LT(0, kept);
		EXPECT_NE(NULL, upmc_pair_find(result->conditions, "early"));
		if (!flushes(seed)) {
			EXPECT_NE(NULL, upmc_pair_find(result->conditions, "flaw"));
			kept_unasked = MAX(kept_unasked, kept);
		}
		upmc_result_free(result);
		/* The process may have ended in the middle of a write. */
		upmc_result_free(take_file(".upmc-*"));
	}
	EXPECT_LT(THREADS * UPMC_REGION_MAX_DEPTH, kept_unasked);
}

TEST_HARNESS_MAIN
