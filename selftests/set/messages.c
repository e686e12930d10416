// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Each thread has its own error message, which lives outside thread-local storage. */
#include <linux/seccomp.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>

#include <kselftest_harness.h>

#include <upmc.h>

#include "machine.h"

static void fail_to_open(void)
{
	struct upmc_set *set;

	upmc_open(&set, "ticks,?", NULL);
}

struct report {
	char before[64];
	char after[64];
	char at_exit[64];
	const char *address;
};

static void report_at_exit(void *arg)
{
	struct report *report = arg;

	snprintf(report->at_exit, sizeof(report->at_exit), "%s", upmc_errmsg());
}

static void *report_messages(void *arg)
{
	struct report *report = arg;
	pthread_key_t key;

	if (pthread_key_create(&key, report_at_exit) || pthread_setspecific(key, report))
		abort();
	snprintf(report->before, sizeof(report->before), "%s", upmc_errmsg());
	fail_to_open();
	snprintf(report->after, sizeof(report->after), "%s", upmc_errmsg());
	report->address = upmc_errmsg();
	return NULL;
}

TEST(a_message_belongs_to_its_thread_and_ends_with_it)
{
	unsigned char resident;
	struct report report;
	pthread_t thread;

	ASSERT_EQ(-EINVAL, upmc_open(NULL, "ticks", NULL));
	ASSERT_EQ(0, pthread_create(&thread, NULL, report_messages, &report));
	ASSERT_EQ(0, pthread_join(thread, NULL));

	EXPECT_STREQ("no error", report.before);
	EXPECT_NE(NULL, strstr(report.after, "stray '?'"));
	EXPECT_STREQ(report.after, report.at_exit);
	EXPECT_NE(NULL, strstr(upmc_errmsg(), "somewhere to store"));
	EXPECT_EQ(-1, mincore((void *)report.address, 1, &resident));
	EXPECT_EQ(ENOMEM, errno);
}

static int fail_a_read_under_seccomp(void *unused)
{
	struct upmc_set *set;
	uint64_t values[2];
	bool explained;

	if (upmc_open(&set, "ticks", NULL) || prctl(PR_SET_SECCOMP, SECCOMP_MODE_STRICT))
		return 2;
	explained = upmc_read_slow(set, values, 2) == -EINVAL && strstr(upmc_errmsg(), "2 events");
	return (int)syscall(SYS_exit, explained ? 0 : 1);
}

TEST(the_first_error_of_an_owner_needs_no_system_call)
{
	EXPECT_EQ(0, reap(spawn(fail_a_read_under_seccomp, NULL)));
}

TEST(an_error_without_memory_still_has_a_message)
{
	struct rlimit limit, none;
	int err;

	ASSERT_STREQ("no error", upmc_errmsg());
	ASSERT_EQ(0, getrlimit(RLIMIT_AS, &limit));
	none = (struct rlimit){ .rlim_max = limit.rlim_max };
	ASSERT_EQ(0, setrlimit(RLIMIT_AS, &none));
	err = upmc_open(NULL, "ticks", NULL);
	ASSERT_EQ(0, setrlimit(RLIMIT_AS, &limit));

	EXPECT_EQ(-EINVAL, err);
	EXPECT_NE(NULL, strstr(upmc_errmsg(), "out of memory"));
}

TEST_HARNESS_MAIN
