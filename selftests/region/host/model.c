// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * Threads make random region calls, also wrong ones, and flush, fork, stop and are cancelled. The
 * process then exits from one of them, and its file must agree with a model of what they did.
 */
#include <glob.h>
#include <pthread.h>
#include <sys/mman.h>

#include <kselftest_harness.h>

#include "machine.h"
#include "results.h"
#include "workload.h"

#define THREADS 4
#define STEPS 3000

/* The name of a region tells its depth, apart from the recursion that runs into the limit. */
struct model {
	pid_t tid;
	unsigned int seed, depth;
	uint64_t calls[UPMC_REGION_MAX_DEPTH], unfinished[UPMC_REGION_MAX_DEPTH], errors;
};

static struct model *models;
static pthread_barrier_t barrier;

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

static void end(struct model *model)
{
	bool refused = !model->depth || model->depth > UPMC_REGION_MAX_DEPTH;

	require(!upmc_region_end("r") == !refused);
	model->depth -= model->depth > 0;
	if (refused)
		model->errors++;
	else
		model->calls[model->depth]++;
}

static void cut_short(struct model *model)
{
	while (model->depth) {
		if (--model->depth >= UPMC_REGION_MAX_DEPTH)
			continue;
		model->calls[model->depth]++;
		model->unfinished[model->depth]++;
	}
}

static int in_child(void *unused)
{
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
		upmc_region_stop();
		cut_short(model);
	} else if (choice < 998) {
		require(!upmc_region_flush());
	} else {
		require(!reap(spawn(in_child, NULL)));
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

static void compare(struct __test_metadata *_metadata, const struct upmc_thread *thread)
{
	const struct model *model = models;
	uint64_t outer = UINT64_MAX;

	while (model->tid != thread->tid)
		ASSERT_LT(++model, models + THREADS);
	EXPECT_EQ(model->errors, thread->errors);
	EXPECT_EQ(UPMC_REGION_MAX_DEPTH, thread->nr_regions);
	for (const struct upmc_region *region = thread->regions; region; region = region->next) {
		EXPECT_EQ(model->calls[region->depth], region->calls);
		EXPECT_EQ(model->unfinished[region->depth], region->unfinished);
		EXPECT_EQ(region->total[1],
			  region->self[1] + (region->next ? region->next->total[1] : 0));
		EXPECT_GE(outer, region->total[1]);
		outer = region->total[1];
	}
}

TEST(the_file_agrees_with_the_model)
{
	char folder[] = "/tmp/upmc-model-XXXXXX", pattern[64];

	models = mmap(NULL, THREADS * sizeof(*models), PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1,
		      0);
	ASSERT_NE(NULL, mkdtemp(folder));
	setenv("UPMC_OUTPUT", folder, 1);
	setenv("UPMC_EVENTS", "ticks", 1);
	snprintf(pattern, sizeof(pattern), "%s/*", folder);
	for (unsigned int seed = 0; seed < 3; seed++) {
		struct upmc_result *result;
		unsigned int nr = 0;
		glob_t files;

		for (int i = 0; i < THREADS; i++)
			models[i] = (struct model){ .seed = THREADS * seed + i };
		ASSERT_EQ(0, reap(spawn(process, NULL))) TH_LOG("seed %u", seed);
		ASSERT_EQ(0, glob(pattern, 0, NULL, &files));
		EXPECT_EQ(1, files.gl_pathc);
		ASSERT_OK(read_result(&result, files.gl_pathv[0]));
		for (const struct upmc_thread *thread = result->threads; thread;
		     thread = thread->next, nr++)
			compare(_metadata, thread);
		EXPECT_EQ(THREADS, nr);
		unlink(files.gl_pathv[0]);
		upmc_result_free(result);
		globfree(&files);
	}
	EXPECT_EQ(0, rmdir(folder));
}

TEST_HARNESS_MAIN
