/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* SphinxBase's software counters and timers on upmc. Their owner reads the members directly. */
#ifndef UPMC_COMPAT_SPHINXBASE_PROFILE_H
#define UPMC_COMPAT_SPHINXBASE_PROFILE_H

#include <stdio.h>

#if __has_include(<sphinxbase/prim_type.h>)
#include <sphinxbase/prim_type.h>
#else
typedef int int32;
typedef double float64;
#endif

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct {
	char *name;
	int32 count;
} pctr_t;

/**
 * pctr_new() - make a counter at zero
 * @name: its name, which is copied
 *
 * Return: the counter, or NULL without memory.
 */
pctr_t *pctr_new(const char *name);

/**
 * pctr_reset() - zero a counter
 * @ctr: the counter
 */
void pctr_reset(pctr_t *ctr);

/**
 * pctr_increment() - add to a counter
 * @ctr: the counter
 * @inc: may be negative
 */
void pctr_increment(pctr_t *ctr, int inc);

/**
 * pctr_print() - print "CTR:[count name]", with no newline
 * @fp: where to
 * @ctr: the counter
 */
void pctr_print(FILE *fp, const pctr_t *ctr);

/**
 * pctr_free() - free a counter and its name
 * @ctr: the counter, or NULL
 */
void pctr_free(pctr_t *ctr);

/* All times are in seconds, and CPU time is that of the whole process. */
typedef struct {
	const char *name;
	float64 t_cpu; /* with t_elapsed: since ptmr_reset() */
	float64 t_elapsed;
	float64 t_tot_cpu; /* with t_tot_elapsed: since ptmr_init() */
	float64 t_tot_elapsed;
	float64 start_cpu;
	float64 start_elapsed;
} ptmr_t;

/**
 * ptmr_init() - clear a timer's four totals, and keep its name
 * @tmr: the timer
 */
void ptmr_init(ptmr_t *tmr);

/**
 * ptmr_start() - start a timer
 * @tmr: the timer
 */
void ptmr_start(ptmr_t *tmr);

/**
 * ptmr_stop() - add the time since the start to a timer's four totals
 * @tmr: the timer
 */
void ptmr_stop(ptmr_t *tmr);

/**
 * ptmr_reset() - clear a timer's t_cpu and t_elapsed
 * @tmr: the timer
 */
void ptmr_reset(ptmr_t *tmr);

/**
 * ptmr_reset_all() - reset several timers
 * @tmr: an array that ends with a NULL name
 */
void ptmr_reset_all(ptmr_t *tmr);

/**
 * ptmr_print_all() - print each timer's t_cpu as a multiple of @norm, with no newline
 * @fp: where to
 * @tmr: an array that ends with a NULL name
 * @norm: seconds; with 0 nothing is printed
 */
void ptmr_print_all(FILE *fp, const ptmr_t *tmr, float64 norm);

/**
 * host_pclk() - measure the clock of the calling thread's core
 * @dummy: unused
 *
 * Return: MHz, or 0 if cycles cannot be counted.
 */
int32 host_pclk(int32 dummy);

/**
 * host_endian() - tell the byte order
 *
 * Return: 0 for big-endian, 1 for little-endian.
 */
int32 host_endian(void);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif /* UPMC_COMPAT_SPHINXBASE_PROFILE_H */
