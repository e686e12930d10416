// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Perf keeps the general counters that sets do not use. What it does without a set is the oracle. */
#include "shares.h"

#define MAX_GROUP 8

/* Opens a group of up to @nr copies of an event, and returns how many perf has accepted. */
static int open_group(int *fds, uint64_t config, int nr)
{
	int opened;

	for (opened = 0; opened < nr; opened++) {
		fds[opened] = open_raw(config, opened ? fds[0] : -1);
		if (fds[opened] < 0)
			break;
	}
	return opened;
}

static void close_group(const int *fds, int nr)
{
	while (nr--)
		close(fds[nr]);
}

static int share_of_branches(int nr)
{
	int fds[MAX_GROUP], opened = open_group(fds, BRANCHES, nr);
	int share = opened == nr ? share_of(fds[0]) : -1;

	close_group(fds, opened);
	return share;
}

/* The number after @label in "upmc info", or -1 if no line starts with that. */
static int info_says(const char *label)
{
	FILE *info = popen("upmc info", "re"); /* NOLINT(cert-env33-c) */
	char line[256];
	int number = -1;

	while (fgets(line, sizeof(line), info))
		if (!strncmp(line, label, strlen(label)))
			number = (int)strtol(line + strlen(label), NULL, 10);
	pclose(info);
	return number;
}

TEST_F(x86, perf_has_all_the_others)
{
	int all = nr_counters();

	EXPECT_EQ(-1, info_says("left to perf"));
	for (int nr = 1; nr < all; nr++) {
		ASSERT_OK(open_set_of(&self->set, nr));
		EXPECT_EQ(100, share_of_branches(all - nr)) TH_LOG("beside %d", nr);
		EXPECT_EQ(0, share_of_branches(all - nr + 1)) TH_LOG("beside %d", nr);
		EXPECT_EQ(all - nr, info_says("left to perf"));
		EXPECT_EXACT(self->set);
		upmc_close(self->set);
	}
	self->set = NULL;
}

TEST_F(x86, info_tells_that_a_set_on_the_lowest_counter_leaves_none)
{
	struct upmc_set *first;

	ASSERT_OK(open_set_of(&first, nr_counters() - 1));
	ASSERT_OK(open_set_of(&self->set, 1));
	upmc_close(first);
	EXPECT_EQ(0, share_of_branches(1));
	EXPECT_EQ(0, info_says("left to perf"));
	EXPECT_NE(-1, info_says("A set holds the lowest counter"));
}

/* Perf accepts a group only if the counters that can count its events are enough. */
static bool perf_goes_above_four(uint64_t config)
{
	int fds[5], opened = open_group(fds, config, 5);

	close_group(fds, opened);
	return opened == 5;
}

TEST_F_TIMEOUT(x86, a_raw_event_goes_above_four_counters_where_perfs_does, 100)
{
	int allowed = 0, used = 0;

	/* NOLINTNEXTLINE(cert-env33-c) */
	if (!system("grep -q ^generic /sys/bus/event_source/devices/cpu/caps/pmu_name"))
		SKIP(return, "perf does not know which counters this CPU's events can use");

	for (uint64_t config = 0x101; config <= 0x1ff; config++) {
		struct upmc_set *set;
		char name[8];
		bool may;

		snprintf(name, sizeof(name), "r%04x", (unsigned int)config);
		may = perf_goes_above_four(config);
		if (upmc_open(&set, name, MODULE_OPTS()))
			continue;
		EXPECT_TRUE(may || set->page->index[0] < 4) TH_LOG("%s", name);
		allowed += may;
		used += set->page->index[0] >= 4;
		upmc_close(set);
	}
	/* The library and the module keep a few more events down, where Intel's tables do. */
	EXPECT_LE(allowed - 10, used);
	EXPECT_EQ(nr_counters() > 4, used > 50);
}

/*
 * The stores of "perf mem", and what "perf record" makes of cycles from Ivy Bridge to Cascade Lake
 * with :ppp, its default, and with :pp. The model has no PEBS, so these stand in.
 */
TEST_F(x86, a_tied_event_runs_for_as_long_as_its_lowest_counter_is_left)
{
	static const uint64_t configs[] = { 0x02cd, 0x108001c0, 0x108000c0 };
	int all = nr_counters();

	for (size_t i = 0; i < ARRAY_SIZE(configs); i++) {
		int lowest = counter_for(configs[i]);

		ASSERT_TRUE(lowest >= 0 && lowest < 4) TH_LOG("%d", lowest);
		for (int left = 0; left < 4 && left < all; left++) {
			ASSERT_OK(open_set_of(&self->set, all - left));
			EXPECT_EQ(lowest < left ? 100 : 0, share_of_raw(configs[i]))
			TH_LOG("r%llx, with %d left", (unsigned long long)configs[i], left);
			EXPECT_EXACT(self->set);
			upmc_close(self->set);
		}
	}
	self->set = NULL;
}

TEST_F(x86, plain_cycles_run_beside_a_full_set_once_the_watchdog_is_off)
{
	ASSERT_EQ(0, write_setting(SYSCTL_WATCHDOG, 1));
	ASSERT_OK(open_set_of(&self->set, nr_counters()));
	EXPECT_EQ(0, share_of_raw(CYCLES));
	ASSERT_EQ(0, write_setting(SYSCTL_WATCHDOG, 0));
	EXPECT_EQ(100, share_of_raw(CYCLES));
	EXPECT_EXACT(self->set);
}

TEST_HARNESS_MAIN
