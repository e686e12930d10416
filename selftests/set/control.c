// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Options, starting, stopping and resetting, and the errors that either back end must give. */
#include <dlfcn.h>

#include <kselftest_harness.h>

#include "machine.h"
#include "workload.h"

/* More than the library's own instructions around any one call. */
#define SLACK 5000

static uint64_t total(struct upmc_set *set)
{
	uint64_t value;

	return upmc_read(set, &value, 1) ? UINT64_MAX : value;
}

TEST(counts_from_zero_once_open)
{
	struct upmc_opts zeroed = {};
	struct upmc_set *set;

	ASSERT_OK(upmc_open(&set, "instructions", &zeroed));
	spin(1000);
	EXPECT_GE(total(set), 1000 * SPIN_LENGTH);
	EXPECT_LT(total(set), 1000 * SPIN_LENGTH + SLACK);
}

TEST(stop_start_reset)
{
	struct upmc_opts opts = { .size = sizeof(opts), .flags = UPMC_STOPPED };
	struct upmc_set *set;
	uint64_t once;

	ASSERT_OK(upmc_open(&set, "instructions", &opts));
	spin(1000);
	EXPECT_EQ(0, total(set));

	ASSERT_OK(upmc_start(set));
	spin(1000);
	ASSERT_OK(upmc_start(set));
	ASSERT_OK(upmc_stop(set));
	once = total(set);
	EXPECT_GE(once, 1000 * SPIN_LENGTH);
	EXPECT_LT(once, 1000 * SPIN_LENGTH + SLACK);

	spin(1000);
	usleep(1000);
	ASSERT_OK(upmc_stop(set));
	EXPECT_EQ(once, total(set));

	ASSERT_OK(upmc_start(set));
	spin(1000);
	EXPECT_GE(total(set), once + 1000 * SPIN_LENGTH);

	ASSERT_OK(upmc_reset(set));
	EXPECT_LT(total(set), SLACK);
	spin(1000);
	EXPECT_GE(total(set), 1000 * SPIN_LENGTH);

	ASSERT_OK(upmc_stop(set));
	ASSERT_OK(upmc_reset(set));
	spin(1000);
	EXPECT_EQ(0, total(set));
}

TEST(kernel_mode_counts_only_on_request)
{
	uint64_t before[3], after[3], user, kernel, both;
	struct upmc_set *set;
	int i;

	ASSERT_OK(upmc_open(&set, "instructions,instructions:k,instructions:uk", NULL));
	ASSERT_OK(upmc_read(set, before, 3));
	spin(10000);
	for (i = 0; i < 1000; i++)
		getppid();
	ASSERT_OK(upmc_read(set, after, 3));
	user = after[0] - before[0];
	kernel = after[1] - before[1];
	both = after[2] - before[2];
	EXPECT_LT(user, 10000 * SPIN_LENGTH + 1000 * 30);
	EXPECT_GT(kernel, 1000 * 40);
	EXPECT_LT(kernel, 10000 * SPIN_LENGTH);
	EXPECT_LT(llabs((long long)(user + kernel - both)), GUEST_OR_BOARD(SLACK, 10 * SLACK));
}

static void repeat_event(char *list, unsigned int times)
{
	while (times--)
		list = stpcpy(list, "instructions,");
}

TEST(too_many_events_gives_the_number_free)
{
	char list[UPMC_MAX_EVENTS * 16], expected[32];
	uint64_t counts[UPMC_MAX_EVENTS];
	struct upmc_set *set;
	unsigned int most, i;
	int err;

	for (most = 0;; most++) {
		repeat_event(list, most + 1);
		err = upmc_open(&set, list, NULL);
		if (err)
			break;
		/* Whatever opens, counts. */
		ASSERT_OK(measure_spin(set, 100, counts, most + 1));
		for (i = 0; i <= most; i++)
			EXPECT_COUNT(counts[i], 100 * SPIN_LENGTH);
		upmc_close(set);
	}
	ASSERT_GE(most, 3);
	EXPECT_EQ(NULL, set);
	EXPECT_ERROR(err, ENOSPC, "free");

	/* Perf may serve the largest sets that open, for it has x86's fixed counters too. */
	repeat_event(list, UPMC_MAX_EVENTS);
	EXPECT_ERROR(upmc_open(&set, list, NULL), ENOSPC, "free");
	snprintf(expected, sizeof(expected), " %u ", most);
	if (!strstr(upmc_errmsg(), expected))
		snprintf(expected, sizeof(expected), " %u ", most - 1);
	EXPECT_TRUE(strstr(upmc_errmsg(), expected)) TH_LOG("%s", upmc_errmsg());
}

TEST(reading_more_events_than_the_set_has)
{
	uint64_t values[UPMC_MAX_EVENTS + 1];
	struct upmc_set *set;

	ASSERT_OK(upmc_open(&set, "instructions", NULL));
	EXPECT_EQ(0, upmc_read(set, values, 0));
	EXPECT_ERROR(upmc_read(set, values, 2), EINVAL, "set of 1");
	EXPECT_ERROR(upmc_read(set, values, UPMC_MAX_EVENTS + 1), EINVAL, "set of 1");
	EXPECT_EQ(0, upmc_cycles_raw(set));
	EXPECT_TRUE(strstr(upmc_errmsg(), "cycles"));
}

TEST(names)
{
	struct upmc_set *set;

	ASSERT_OK(upmc_open(&set, "cycles,instructions", NULL));
	EXPECT_EQ(2, upmc_num_events(set));
	EXPECT_STREQ("instructions", upmc_event_name(set, 1));
	EXPECT_TRUE(upmc_event_resolved(set, 1));
	EXPECT_FALSE(upmc_event_name(set, 2) || upmc_event_resolved(set, 2));
	EXPECT_EQ(!strcmp(upmc_backend(set), "perf"), !!upmc_fallback_reason(set));
}

TEST(bad_options)
{
	struct {
		struct upmc_opts opts;
		uint32_t later;
	} grown = { .opts.size = sizeof(grown) };
	struct upmc_set *set;

#define OPEN_WITH(...) upmc_open(&set, "cycles", &(struct upmc_opts){ __VA_ARGS__ })
	EXPECT_ERROR(OPEN_WITH(.size = 4), EINVAL, "opts.size");
	EXPECT_ERROR(OPEN_WITH(.flags = 1U << 31), EINVAL, "0x80000000");
	EXPECT_ERROR(OPEN_WITH(.flags = UPMC_NO_USER), EINVAL, "nothing");
	EXPECT_ERROR(OPEN_WITH(.backend = 3), EINVAL, "opts.backend");
	EXPECT_ERROR(OPEN_WITH(.cpu = 1), EINVAL, "UPMC_CPU");
	EXPECT_ERROR(OPEN_WITH(.flags = UPMC_CPU, .cpu = 100000), ENXIO, "100000");

	ASSERT_OK(upmc_open(&set, "cycles", &grown.opts));
	grown.later = 1;
	EXPECT_ERROR(upmc_open(&set, "cycles", &grown.opts), E2BIG, "newer");

	setenv("UPMC_BACKEND", "prf", 1);
	EXPECT_ERROR(upmc_open(&set, "cycles", NULL), EINVAL, "\"prf\"");
}

TEST(reads_are_exported_as_functions)
{
	int (*read_fenced)(struct upmc_set *, uint64_t *, unsigned int);
	int (*read_relaxed)(struct upmc_set *, uint64_t *, unsigned int);
	uint64_t (*cycles_raw)(struct upmc_set *);
	uint64_t before[2], after[2];
	struct upmc_set *set;

	read_fenced = dlsym(RTLD_DEFAULT, "upmc_read");
	read_relaxed = dlsym(RTLD_DEFAULT, "upmc_read_relaxed");
	cycles_raw = dlsym(RTLD_DEFAULT, "upmc_cycles_raw");
	ASSERT_TRUE(read_fenced && read_relaxed && cycles_raw);

	ASSERT_OK(upmc_open(&set, "instructions,cycles", NULL));
	ASSERT_OK(read_fenced(set, before, 2));
	spin(1000);
	ASSERT_OK(read_relaxed(set, after, 2));
	EXPECT_GE(after[0] - before[0], 1000 * SPIN_LENGTH);
	EXPECT_LT(after[0] - before[0], 1000 * SPIN_LENGTH + SLACK);
	before[1] = cycles_raw(set);
	EXPECT_GT(cycles_raw(set), before[1]);
}

TEST_HARNESS_MAIN
