// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* A log is the ring buffer of an event that counts nothing: a control page, and one of records. */
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/mman.h>

#include "base/perf_event.h"
#include "set/perf/fork_log.h"

#define NR_PAGES ((size_t)2)

struct fork_log {
	volatile struct perf_event_mmap_page control;
};

/* The start of a PERF_RECORD_FORK. */
struct fork_record {
	struct perf_event_header header;
	pid_t pid, parent_pid;
	pid_t tid, parent_tid;
};

struct fork_log *upmc_fork_log_open(pid_t tid)
{
	const struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_DUMMY,
		.exclude_kernel = 1,
		.exclude_hv = 1,
		.task = 1,
	};
	int fd = upmc_perf_event_open(&attr, tid, -1, -1);
	struct fork_log *log;

	if (fd < 0)
		return NULL;
	log = mmap(NULL, NR_PAGES * getpagesize(), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	/* The mapping keeps the event. */
	close(fd);
	if (log == MAP_FAILED)
		return NULL;
	return log;
}

/* A record may wrap around the end of the ring, but none of its fields does. */
static const void *field_at(const struct fork_log *log, uint64_t position)
{
	return (const char *)log + log->control.data_offset +
	       (position & (log->control.data_size - 1));
}

pid_t upmc_fork_log_next(struct fork_log *log)
{
	uint64_t head = log->control.data_head, tail = log->control.data_tail;
	pid_t tid = 0;

	/* The kernel writes a record before it moves the head past it. */
	atomic_thread_fence(memory_order_acquire);
	while (!tid && tail < head) {
		const struct perf_event_header *header = field_at(log, tail);

		if (header->type == PERF_RECORD_FORK)
			tid = *(const pid_t *)field_at(log,
						       tail + offsetof(struct fork_record, tid));
		tail += header->size;
	}
	/* It may overwrite a record as soon as the tail has passed it. */
	atomic_thread_fence(memory_order_release);
	log->control.data_tail = tail;
	return tid;
}

void upmc_fork_log_close(struct fork_log *log)
{
	if (log)
		munmap(log, NR_PAGES * getpagesize());
}
