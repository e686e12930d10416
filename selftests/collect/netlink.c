// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The list of sets, and the notices about them. */
#include <dlfcn.h>
#include <errno.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/socket.h>

#include <kselftest_harness.h>

#include <upmc/events.h>

#include "machine.h"
#include "watch.h"
#include "workload.h"

/* More than one message of a dump holds. */
#define NR_OWNERS 48

struct seen {
	unsigned int nr;
	struct upmc_set_info last;
	char command[16];
	char events[2][128];
	uint32_t counters[2];
};

static int see(const struct upmc_set_info *set, void *arg)
{
	struct seen *seen = arg;

	if (seen->nr++ && set->id <= seen->last.id)
		return -EILSEQ;
	seen->last = *set;
	snprintf(seen->command, sizeof(seen->command), "%s", set->command);
	for (unsigned int i = 0; i < set->nr_events && i < 2; i++) {
		snprintf(seen->events[i], sizeof(seen->events[i]), "%s", set->events[i]);
		seen->counters[i] = set->counters[i];
	}
	return 0;
}

TEST(list_describes_a_thread_set)
{
	struct seen seen = {};
	struct upmc_set *set;

	ASSERT_OK(upmc_list_sets(see, &seen));
	EXPECT_EQ(0, seen.nr);

	prctl(PR_SET_NAME, "a \"name\"");
	ASSERT_EQ(0, setreuid(1234, 0));
	ASSERT_OK(upmc_open(&set, "CPU-cycles, ticks, instructions:k", NULL));
	ASSERT_OK(upmc_list_sets(see, &seen));
	ASSERT_EQ(1, seen.nr);
	EXPECT_EQ(getpid(), seen.last.pid);
	EXPECT_EQ(gettid(), seen.last.tid);
	EXPECT_EQ(1234, seen.last.uid);
	EXPECT_EQ(-1, seen.last.cpu);
	EXPECT_EQ(UPMC_STATE_RUNNING, seen.last.state);
	EXPECT_EQ(UPMC_LOSS_NONE, seen.last.loss);
	EXPECT_STREQ("a \"name\"", seen.command);
	ASSERT_EQ(2, seen.last.nr_events);
	EXPECT_STREQ("cycles:u", seen.events[0]);
	EXPECT_STREQ("instructions:k", seen.events[1]);
	EXPECT_NE(seen.counters[0], seen.counters[1]);
	upmc_close(set);
}

TEST(list_names_generic_events_without_libpfm)
{
	static const char *const names[] = { "cycles:u",	   "instructions:u",
					     "branches:u",	   "branch-misses:u",
					     "cache-references:u", "cache-misses:u" };
	unsigned int nr_named = 0;

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		struct seen seen = {};
		struct upmc_set *set;

		/* Not every core has them all. */
		if (upmc_open(&set, names[i], NULL) == -EOPNOTSUPP)
			continue;
		ASSERT_OK(upmc_list_sets(see, &seen));
		EXPECT_STREQ(names[i], seen.events[0]);
		upmc_close(set);
		nr_named++;
	}
	EXPECT_LE(2, nr_named);
	EXPECT_EQ(NULL, dlopen("libpfm.so.4", RTLD_NOW | RTLD_NOLOAD));
}

/* The RISC-V guest is a core that no table knows. */
#ifndef __riscv
TEST(list_names_raw_events)
{
	/* Retired instructions, and a selector that no table has. */
	const char *known = ON_ARM ? "r08" : "rc0", *events = ON_ARM ? "r08,rf7" : "rc0,r70000c0";
	struct upmc_encoding encoding = { .size = sizeof(encoding) };
	struct seen seen = {};
	struct upmc_set *set;

	ASSERT_OK(upmc_open(&set, events, NULL));
	ASSERT_OK(upmc_list_sets(see, &seen));
	EXPECT_NE(NULL, strcasestr(seen.events[0], "inst")) TH_LOG("%s", seen.events[0]);
	ASSERT_OK(upmc_event_encode(seen.events[0], &encoding));
	EXPECT_EQ(strtoull(known + 1, NULL, 16), encoding.config);
	EXPECT_EQ(UPMC_EVENT_USER, encoding.levels);
	EXPECT_STREQ(ON_ARM ? "rf7:u" : "r70000c0:u", seen.events[1]);
	upmc_close(set);
}
#endif

static int hold_a_set(void *ready)
{
	struct upmc_set *set;
	char failed = upmc_open(&set, "cycles,instructions", NULL) != 0;

	return write(*(int *)ready, &failed, 1) != 1 || pause();
}

static int refuse(const struct upmc_set_info *set, void *calls)
{
	++*(int *)calls;
	return 7;
}

TEST(list_of_many)
{
	pid_t pids[NR_OWNERS];
	struct seen seen = {};
	int ready[2], calls = 0;

	ASSERT_EQ(0, pipe(ready));
	for (int i = 0; i < NR_OWNERS; i++) {
		char failed = 1;

		pids[i] = spawn(hold_a_set, &ready[1]);
		ASSERT_EQ(1, read(ready[0], &failed, 1));
		ASSERT_EQ(0, failed);
	}
	ASSERT_OK(upmc_list_sets(see, &seen));
	EXPECT_EQ(NR_OWNERS, seen.nr);
	EXPECT_EQ(7, upmc_list_sets(refuse, &calls));
	EXPECT_EQ(1, calls);
	for (int i = 0; i < NR_OWNERS; i++)
		kill_and_reap(pids[i]);
}

TEST(another_network_namespace_is_told_why)
{
	struct seen seen = {};

	ASSERT_EQ(0, unshare(CLONE_NEWNET));
	EXPECT_ERROR(upmc_list_sets(see, &seen), ENODEV, "network namespace");
}

FIXTURE(notices)
{
	struct upmc_monitor *monitor;
	struct upmc_set *set;
};

static FIXTURE_SETUP(notices)
{
	ASSERT_OK(upmc_monitor_open(&self->monitor));
	EXPECT_FALSE(is_readable(upmc_monitor_fd(self->monitor), 0));
	ASSERT_OK(upmc_open(&self->set, "instructions", NULL));
}

static FIXTURE_TEARDOWN(notices)
{
	upmc_close(self->set);
	upmc_monitor_close(self->monitor);
}

static void expect_notice(struct __test_metadata *_metadata, struct upmc_monitor *monitor,
			  uint32_t what)
{
	const struct upmc_notice *notice = await_notice(monitor);

	ASSERT_NE(NULL, notice);
	ASSERT_EQ(what, notice->what);
	EXPECT_EQ(gettid(), notice->set->tid);
	EXPECT_STREQ("instructions:u", notice->set->events[0]);
}

TEST_F(notices, follow_the_life_of_a_set)
{
	const struct upmc_notice *notice;

	/* This keeps the module's worker waiting until all three have finished. */
	ASSERT_EQ(0, run_first());
	for (int i = 0; i < 3; i++) {
		ASSERT_OK(upmc_collect(self->set, 100, NULL, NULL));
		while (!upmc_collect_poll(self->set))
			;
	}
	ASSERT_OK(upmc_collect(self->set, 1000000, NULL, NULL));
	upmc_close(self->set);
	self->set = NULL;

	expect_notice(_metadata, self->monitor, UPMC_CMD_OPENED);
	for (int i = 0; i < 3; i++)
		expect_notice(_metadata, self->monitor, UPMC_CMD_COLLECTED);
	expect_notice(_metadata, self->monitor, UPMC_CMD_CLOSED);
	EXPECT_EQ(0, upmc_monitor_next(self->monitor, &notice));
}

TEST_F(notices, that_were_dropped_are_reported)
{
	const struct upmc_notice *notice;
	int smallest = 0, ret;

	ASSERT_EQ(0, setsockopt(upmc_monitor_fd(self->monitor), SOL_SOCKET, SO_RCVBUF, &smallest,
				sizeof(smallest)));
	for (int i = 0; i < 20; i++) {
		ASSERT_OK(upmc_collect(self->set, 100, NULL, NULL));
		ASSERT_OK(await_collection(self->set));
	}
	usleep(stretched(1000));
	EXPECT_ERROR(upmc_monitor_next(self->monitor, &notice), ENOBUFS, "dropped");
	while ((ret = upmc_monitor_next(self->monitor, &notice)) > 0)
		;
	EXPECT_EQ(0, ret);
	upmc_close(self->set);
	self->set = NULL;
	expect_notice(_metadata, self->monitor, UPMC_CMD_CLOSED);
}

TEST_HARNESS_MAIN
