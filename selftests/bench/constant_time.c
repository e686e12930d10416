// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The test for constant time, on functions whose instructions are known for each input. */
#include "exact.h"

struct input {
	size_t input_class;
	unsigned int made, one_in;
	unsigned long odd;
	bool wrong_class;
};

/* It goes through its inputs in order, as a set-up with a list of them would. */
static void make_input(void *arg, size_t input_class)
{
	struct input *input = arg;
	unsigned int number = input->made++;

	input->input_class = input_class;
	input->odd = input_class == 1 && input->one_in && number % input->one_in == 0;
}

static void one_more_if_odd(void *arg, size_t input_class)
{
	struct input *input = arg;

	input->wrong_class |= input->input_class != input_class;
#if defined(__aarch64__)
	__asm__ __volatile__("cbz %0, 1f\nnop\n1:" : : "r"(input->odd));
#elif defined(__arm__)
	__asm__ __volatile__("cmp %0, #0\nbeq 1f\nnop\n1:" : : "r"(input->odd) : "cc");
#elif defined(__riscv)
	__asm__ __volatile__("beqz %0, 1f\nnop\n1:" : : "r"(input->odd));
#elif defined(__x86_64__)
	__asm__ __volatile__("test %0, %0\njz 1f\nnop\n1:" : : "r"(input->odd) : "cc");
#else
#error "this test needs a branch over one instruction"
#endif
}

FIXTURE(classes)
{
	struct upmc_bench *bench;
	struct input input;
	struct upmc_job job;
};

static FIXTURE_SETUP(classes)
{
	const struct upmc_bench_opts opts = { .events = "instructions",
					      .samples = 2000,
					      .warm_up_us = 1 };

	ASSERT_OK(upmc_bench_open(&self->bench, &opts));
	self->job = (struct upmc_job)UPMC_JOB("f", .run = one_more_if_odd, .setup = make_input,
					      .arg = &self->input);
}

static FIXTURE_TEARDOWN(classes)
{
	upmc_bench_close(self->bench);
}

static const struct upmc_metric *instructions_of(struct __test_metadata *_metadata,
						 struct upmc_bench *bench, size_t input_class)
{
	const struct upmc_benchmark *benchmark;
	const struct upmc_result *result;

	ASSERT_OK(upmc_bench_result(bench, &result));
	benchmark = input_class ? result->benchmarks->next : result->benchmarks;
	EXPECT_STREQ(input_class ? "f/class1" : "f/class0", benchmark->name);
	return upmc_metric_find(benchmark, "instructions");
}

TEST_F(classes, one_instruction_on_one_input_in_ten_is_found)
{
	const struct upmc_metric *class0, *class1;

	self->input.one_in = 10;
	EXPECT_EQ(1, upmc_bench_constant_time(self->bench, &self->job));
	class0 = instructions_of(_metadata, self->bench, 0);
	class1 = instructions_of(_metadata, self->bench, 1);
	EXPECT_EQ(2000, class0->nr_samples + class1->nr_samples);
	EXPECT_TRUE(class0->median == class1->median);
	EXPECT_TRUE(class1->evidence->leak && class1->evidence->exact);
	EXPECT_TRUE(fabs(class1->evidence->difference - 0.1) < 0.06);
	EXPECT_FALSE(self->input.wrong_class);
}

TEST_F(classes, equal_counts_pass_and_say_what_they_could_have_seen)
{
	const struct upmc_evidence *evidence;

	EXPECT_EQ(0, upmc_bench_constant_time(self->bench, &self->job));
	evidence = instructions_of(_metadata, self->bench, 1)->evidence;
	EXPECT_TRUE(evidence->exact && !evidence->leak);
	EXPECT_TRUE(evidence->resolution > 0 && evidence->resolution < 0.1);
}

TEST_F(classes, a_size_is_refused_and_later_jobs_have_one_class)
{
	const struct upmc_result *result;

	self->job.n = 32;
	EXPECT_ERROR(upmc_bench_constant_time(self->bench, &self->job), EINVAL, "no size");
	self->job.n = 0;
	ASSERT_OK(upmc_bench_constant_time(self->bench, &self->job));
	self->job.n = 32;
	ASSERT_OK(upmc_bench_run(self->bench, &self->job));
	EXPECT_EQ(32, self->input.input_class);
	EXPECT_EQ(-EINVAL, upmc_bench_result(self->bench, &result));
	EXPECT_STREQ("f", result->benchmarks->next->next->name);
	EXPECT_EQ(NULL, result->benchmarks->next->next->next);
}

TEST_HARNESS_MAIN
