// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* A child that is forked while another thread walks the loaded objects inherits glibc's lock, held. */
#include <link.h>
#include <pthread.h>
#include <semaphore.h>

#include <kselftest_harness.h>

#include <upmc/region.h>

#include "machine.h"

static sem_t is_held, may_leave;

static int stay(struct dl_phdr_info *object, size_t size, void *unused)
{
	sem_post(&is_held);
	sem_wait(&may_leave);
	return 1;
}

static void *hold_lock(void *unused)
{
	dl_iterate_phdr(stay, NULL);
	return NULL;
}

static int begin_region(void *unused)
{
	alarm(20);
	_exit(upmc_region_begin("work") != 0);
}

TEST(such_a_child_can_begin_a_region)
{
	pthread_t holder;
	int status;

	setenv("UPMC_EVENTS", "ticks", 1);
	sem_init(&is_held, 0, 0);
	sem_init(&may_leave, 0, 0);
	ASSERT_EQ(0, pthread_create(&holder, NULL, hold_lock, NULL));
	sem_wait(&is_held);
	status = reap(spawn(begin_region, NULL));
	sem_post(&may_leave);
	pthread_join(holder, NULL);
	EXPECT_EQ(0, status);
}

TEST_HARNESS_MAIN
