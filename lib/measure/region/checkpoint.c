// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <stdlib.h>

#include "base/error.h"
#include "base/write_shield.h"
#include "region/checkpoint.h"
#include "region/options.h"
#include "region/output.h"
#include "region/pause.h"
#include "text/warn.h"

/* Guards the schedule's decisions and @warned. It is taken before the lock for the file. */
static pthread_mutex_t checkpoint_lock = PTHREAD_MUTEX_INITIALIZER;
static bool warned;

void upmc_checkpoints_prepare(void)
{
	if (!upmc_options_want_checkpoints()) {
		upmc_schedule_cancel();
		return;
	}
	/* These take milliseconds once. Later, a thread in a region could be waiting for the writer. */
	upmc_ticks_hz();
	upmc_process_cores();
}

void upmc_checkpoints_forget(void)
{
	/* A thread that was writing does not exist in the child, and so would never unlock. */
	pthread_mutex_init(&checkpoint_lock, NULL);
	upmc_schedule_reset();
}

/* After a failure the last file stays, and the next checkpoint tries again. */
static void write_checkpoint(void)
{
	struct upmc_write_shield shield;

	upmc_write_shield(&shield);
	upmc_schedule_begin_write();
	if (upmc_output_checkpoint() && !warned) {
		warned = true;
		upmc_warn("regions may not survive this process: %s", upmc_errmsg());
	}
	upmc_schedule_end_write();
	upmc_write_unshield(&shield);
}

static void write_if_due(const struct upmc_ended_call *call)
{
	int saved_errno = errno;
	char *message;

	/* The program may have regions in its own open() or write(), which a write calls. */
	if (upmc_output_is_writing() || upmc_missed_fork())
		return;
	message = strdup(upmc_errmsg());
	upmc_mutex_lock(&checkpoint_lock);
	if (upmc_schedule_decide(call))
		write_checkpoint();
	upmc_mutex_unlock(&checkpoint_lock);
	if (message && strcmp(message, upmc_errmsg()) != 0)
		upmc_set_errmsg("%s", message);
	free(message);
	errno = saved_errno;
}

void upmc_checkpoint_if_due(struct upmc_live_thread *thread, const struct upmc_node *ended)
{
	const struct upmc_ended_call call = { .began = ended->start[0],
					      .ended = thread->ticks,
					      .is_outermost = ended->level == 1 };
	bool may_be_due = upmc_schedule_add(&call);

	if (thread->paused)
		return;
	if (!may_be_due && !upmc_peek(thread->being_copied))
		return;
	upmc_thread_pause(thread);
	if (may_be_due)
		write_if_due(&call);
	upmc_thread_resume(thread);
}
