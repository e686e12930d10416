// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The arithmetic of "upmc asm", on given samples. */
#include <kselftest_harness.h>

#include "asm/difference.h"

#define SAMPLES 3
#define ROUNDS 3
#define COPIES 100
#define ADDITIONS 1000

/* Each job has time and one event, in another pass. */
struct job {
	struct upmc_benchmark benchmark;
	struct upmc_metric time, event;
	uint64_t times[SAMPLES], events[SAMPLES];
	bool switched[SAMPLES];
};

enum {
	SHORTER,
	LONGER,
	SHORTER_CHAIN,
	LONGER_CHAIN,
	JOBS
};

/* Each test is a process of its own. */
static struct job jobs[ROUNDS][JOBS];
static struct round items[ROUNDS];
static struct rounds rounds = { items, ROUNDS, COPIES, ADDITIONS };
static struct upmc_result *built, *read_back;
static void *owned;

static void fill(struct job *job, uint64_t ns, uint64_t count)
{
	for (size_t i = 0; i < SAMPLES; i++) {
		job->times[i] = ns;
		job->events[i] = count;
	}
	/* What the runner would subtract must play no part. */
	job->time = (struct upmc_metric){ .next = &job->event,
					  .name = UPMC_TIME,
					  .overhead = ns / 2,
					  .nr_samples = SAMPLES,
					  .counts = job->times,
					  .switched = job->switched };
	job->event = job->time;
	job->event.next = NULL;
	job->event.name = "instructions";
	job->event.pass = 1;
	job->event.counts = job->events;
	job->benchmark.metrics = &job->time;
}

/* A copy has 7 instructions and takes 3 cycles. In the three rounds, a cycle takes 4, 1 and 2 ns. */
static __attribute__((constructor)) void give_samples(void)
{
	static const uint64_t cycle_ns[ROUNDS] = { 4, 1, 2 };

	for (size_t i = 0; i < ROUNDS; i++) {
		struct job *round = jobs[i];

		fill(&round[SHORTER], (50 + 3 * COPIES) * cycle_ns[i], 90 + 7 * COPIES);
		fill(&round[LONGER], (50 + 6 * COPIES) * cycle_ns[i], 90 + 14 * COPIES);
		fill(&round[SHORTER_CHAIN], (80 + ADDITIONS) * cycle_ns[i], 1);
		fill(&round[LONGER_CHAIN], (80 + 2 * ADDITIONS) * cycle_ns[i], 1);
		items[i] = (struct round){
			{ &round[SHORTER].benchmark, &round[LONGER].benchmark },
			{ &round[SHORTER_CHAIN].benchmark, &round[LONGER_CHAIN].benchmark },
		};
	}
}

/* Gives a series as a reader of the result file gets it. */
static const struct upmc_metric *series_of(struct __test_metadata *_metadata, const char *name)
{
	FILE *file;
	char path[32];

	if (read_back)
		return upmc_metric_find(read_back->benchmarks, name);
	file = tmpfile();
	ASSERT_NE(NULL, file);
	snprintf(path, sizeof(path), "/dev/fd/%d", fileno(file));
	ASSERT_EQ(0, upmc_result_create(&built));
	ASSERT_EQ(0, add_difference(built, "code", &rounds, &owned));
	ASSERT_EQ(0, upmc_result_write(built, path));
	ASSERT_EQ(0, upmc_result_read(&read_back, file, path));
	fclose(file);
	return upmc_metric_find(read_back->benchmarks, name);
}

#define SERIES(name) series_of(_metadata, name)

TEST(counts_are_exact_and_keep_their_pass)
{
	const struct upmc_metric *series = SERIES("instructions");

	EXPECT_TRUE(series->min == 7 && series->max == 7);
	EXPECT_EQ(ROUNDS * SAMPLES, series->nr_samples);
	EXPECT_EQ(90 + 7 * COPIES, series->overhead);
	EXPECT_EQ(90 + 14 * COPIES, series->counts[0]);
	EXPECT_EQ(1, series->pass);
}

TEST(each_sample_is_held_against_its_own_round)
{
	const struct upmc_metric *time = SERIES(UPMC_TIME);

	EXPECT_TRUE(time->min == 3 && time->median == 6 && time->max == 12);
}

TEST(the_estimate_does_not_follow_the_clock)
{
	const struct upmc_metric *estimate = SERIES(ESTIMATED_CYCLES);

	EXPECT_TRUE(estimate->min == 3 && estimate->max == 3);
	EXPECT_EQ(NULL, SERIES("cycles"));
}

TEST(without_a_chain_there_is_no_estimate)
{
	rounds.chain_copies = 0;
	EXPECT_EQ(NULL, SERIES(ESTIMATED_CYCLES));
}

TEST(an_interrupt_spoils_only_a_sample_of_the_longer_routine)
{
	const struct upmc_metric *estimate;

	for (size_t job = 0; job < JOBS; job++) {
		jobs[1][job].times[2] += 1000 * (job + 1);
		jobs[1][job].switched[2] = true;
	}
	estimate = SERIES(ESTIMATED_CYCLES);
	EXPECT_TRUE(estimate->min == 3 && estimate->sorted[7] == 3 && estimate->max == 23);
	EXPECT_EQ(1, estimate->nr_switched);
	EXPECT_TRUE(estimate->switched[SAMPLES + 2]);
}

TEST(noise_gives_zero_and_nothing_negative)
{
	jobs[0][LONGER].times[0] = 1;
	EXPECT_TRUE(SERIES(UPMC_TIME)->min == 0 && SERIES(UPMC_TIME)->max == 12);
}

TEST(samples_with_nothing_to_subtract_are_lost)
{
	jobs[0][SHORTER].event.nr_samples = 0;
	jobs[1][LONGER].event.nr_samples = 2;
	jobs[1][LONGER].event.lost = 1;
	EXPECT_EQ(5, SERIES("instructions")->nr_samples);
	EXPECT_EQ(4, SERIES("instructions")->lost);
	EXPECT_TRUE(SERIES("instructions")->max == 7);
	EXPECT_EQ(0, SERIES(UPMC_TIME)->lost);
}

TEST(a_chain_that_took_no_time_gives_no_estimate)
{
	fill(&jobs[2][SHORTER_CHAIN], 1000000, 1);
	EXPECT_EQ(SAMPLES, SERIES(ESTIMATED_CYCLES)->lost);
	EXPECT_TRUE(SERIES(ESTIMATED_CYCLES)->min == 3);
}

TEST_HARNESS_MAIN
