/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* What regions, counters, timers and labels share: one lock, the options and the file at exit. */
#ifndef UPMC_MEASURE_PROCESS_H
#define UPMC_MEASURE_PROCESS_H

#include <stdbool.h>

/* Guards the options, and the lists of threads, counters, timers and labels. */
void upmc_process_lock(void);
void upmc_process_unlock(void);

/*
 * Under the lock: fixes the options, now that a region needs them, and gives its events.
 * @chosen tells whether the user chose those.
 */
int upmc_process_events(const char **list, bool *chosen);

/* Under the lock: notes that there is something to write at exit. */
int upmc_process_expect_file(void);

/* Prints one escaped line on standard error. */
void upmc_print_error(const char *program, const char *text);

/* The same in the library's name, unless the program asked for quiet. */
void upmc_warn(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif /* UPMC_MEASURE_PROCESS_H */
