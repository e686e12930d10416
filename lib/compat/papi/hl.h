/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* What the parts of PAPI's high-level API share. */
#ifndef UPMC_COMPAT_PAPI_HL_H
#define UPMC_COMPAT_PAPI_HL_H

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <sys/types.h>

#include "papi/group.h"

/*
 * A sample is a row of quantities: the timestamp counter, then the group's events. A result has the
 * group's members in their place.
 */
enum {
	SAMPLE_TICKS,
	SAMPLE_EVENTS,
	MAX_QUANTITIES = SAMPLE_EVENTS + UPMC_MAX_EVENTS
};

/* What every thread counts. It is constant after the first begin of the process. */
struct papi_events {
	struct papi_group group;
	char *labels[UPMC_MAX_EVENTS];
	bool instant[UPMC_MAX_EVENTS]; /* a region gets the total so far, not a difference */
};

extern struct papi_events upmc_papi_events;

static inline unsigned int papi_nr_quantities(void)
{
	return SAMPLE_EVENTS + MAX(upmc_papi_events.group.nr, upmc_papi_events.group.nr_events);
}

enum papi_state {
	RECORD_OPEN,
	RECORD_LOST,
	RECORD_ENDED
};

/*
 * One call of a region. Its thread may still run while exit writes the records. So it stores @next
 * and @state with release order, after the name and the values, and leaves an ended record alone.
 */
struct papi_record {
	_Atomic(struct papi_record *) next;
	_Atomic enum papi_state state;
	struct papi_record *parent;
	size_t id;
	size_t nr_reads;
	uint64_t *reads; /* that many samples */
	uint64_t values[]; /* the sample at the begin, later the result; then the name */
};

static inline char *papi_record_name(const struct papi_record *record)
{
	return (char *)(record->values + papi_nr_quantities());
}

/* A thread's records outlive it. Others look only at @tid and @first. */
struct papi_thread {
	pid_t tid;
	_Atomic(struct papi_record *) first;
	struct papi_record *last;
	struct papi_record *innermost;
	char *room, *room_end; /* for further records */
	size_t room_taken; /* in all */
	bool running;
	struct upmc_set *set; /* NULL when stopped, and if there are no events */
	uint64_t at_stop[UPMC_MAX_EVENTS];
};

/* regions.c. @size is that of a Fortran string, padded with blanks, or C_STRING. */
#define C_STRING (-1)

static inline size_t papi_name_length(const char *name, int size)
{
	size_t length;

	if (size == C_STRING)
		return strlen(name);
	length = strnlen(name, size);
	while (length && name[length - 1] == ' ')
		length--;
	return length;
}

int upmc_papi_begin(const char *name, int size);
int upmc_papi_read(const char *name, int size);
int upmc_papi_end(const char *name, int size);

/* threads.c */
extern __thread struct papi_thread *upmc_papi_self __attribute__((tls_model("initial-exec")));
struct papi_thread *upmc_papi_register_thread(void);
void upmc_papi_stop_at_thread_exit(void);

/* events.c */
void upmc_papi_choose_events(void);

/* file.c */
void upmc_papi_choose_directory(void);
void upmc_papi_write_file(struct papi_thread *const *threads, size_t nr);

/* json.c */
void upmc_papi_put_json(FILE *file, struct papi_thread *const *threads, size_t nr);

/* quote.c */
void upmc_papi_put_string(FILE *file, const char *text);

/* messages.c. @subject is the user's text that a warning is about, or NULL. */
__attribute__((format(printf, 2, 3))) void upmc_papi_warn(const char *subject, const char *format,
							  ...);
__attribute__((format(printf, 1, 2))) void upmc_papi_info(const char *format, ...);

/* For a warning about a call that a program may make in a loop. */
#define WARN_ONCE(...)                                      \
	do {                                                \
		static atomic_flag said = ATOMIC_FLAG_INIT; \
		if (!atomic_flag_test_and_set(&said))       \
			upmc_papi_warn(__VA_ARGS__);        \
	} while (0)

#endif /* UPMC_COMPAT_PAPI_HL_H */
