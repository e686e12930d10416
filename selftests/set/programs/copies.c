// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Two copies of the library in one process never take one thread for another. */
#include <dlfcn.h>
#include <pthread.h>

#include <kselftest_harness.h>

#include "workload.h"

static typeof(upmc_open) *other_open;
static typeof(upmc_read_slow) *other_read;
static struct upmc_set *set;

static void *use_other_copy(void *total)
{
	struct upmc_set *own;

	if (other_open(&own, "instructions", NULL))
		return NULL;
	spin(40000);
	return other_read(set, total, 1) ? NULL : total;
}

TEST(each_copy_gives_its_first_thread_another_token)
{
	void *library = dlopen("libupmc.so.1", RTLD_NOW), *result;
	uint64_t total, seen = 0;
	pthread_t thread;

	ASSERT_NE(NULL, library) TH_LOG("%s", dlerror());
	other_open = dlsym(library, "upmc_open");
	other_read = dlsym(library, "upmc_read");
	ASSERT_TRUE(upmc_open != other_open);
	ASSERT_OK(upmc_open(&set, "instructions", NULL));
	ASSERT_OK(upmc_stop(set));
	ASSERT_OK(upmc_read(set, &total, 1));
	ASSERT_EQ(0, pthread_create(&thread, NULL, use_other_copy, &seen));
	pthread_join(thread, &result);
	EXPECT_NE(NULL, result);
	EXPECT_EQ(total, seen);
}

TEST_HARNESS_MAIN
