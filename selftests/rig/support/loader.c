// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <link.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <unistd.h>

#include "loader.h"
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

static int call_under_alarm(void *arg)
{
	int (**fn)(void) = arg;

	alarm(20);
	return (*fn)();
}

int run_with_loader_locked(int (*fn)(void))
{
	pthread_t holder;
	int status;

	sem_init(&is_held, 0, 0);
	sem_init(&may_leave, 0, 0);
	if (pthread_create(&holder, NULL, hold_lock, NULL))
		abort();
	sem_wait(&is_held);
	status = reap(spawn(call_under_alarm, &fn));
	sem_post(&may_leave);
	pthread_join(holder, NULL);
	return status;
}
