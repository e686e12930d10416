// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* PAPI's rates. A thread measures one kind at a time, from each call to the next. */
#include <unistd.h>

#include "base/clock.h"
#include "papi/implicit.h"
#include "papi/set.h"
#include "papi/status.h"

#define MAX_EVENTS 3

/* What a kind of rate counts: its own event, and then perhaps cycles and reference cycles. */
struct kind {
	int codes[MAX_EVENTS];
	int nr;
	/* Its __func__, since PAPI starts anew for another call with the same events. */
	const char *call;
};

struct interval {
	long long counts[MAX_EVENTS];
	uint64_t real_ns, cpu_ns;
};

static __thread int own = PAPI_NULL;

static unsigned long own_id(void)
{
	return (unsigned long)gettid();
}

static void initialise(void)
{
	if (PAPI_is_initialized() & PAPI_THREAD_LEVEL_INITED)
		return;
	PAPI_library_init(PAPI_VER_CURRENT);
	PAPI_thread_init(own_id);
}

static bool is_running(const struct kind *kind)
{
	const struct papi_set *set = papi_set_at(own);

	if (!upmc_papi_nr_implicit(&own))
		return false;
	return set->rate_call == kind->call && set->codes[0] == kind->codes[0];
}

/* The clocks are read first, so that the counts leave them out. */
static int begin_interval(void)
{
	struct papi_set *set = papi_set_at(own);

	set->real_start = upmc_clock_ns(CLOCK_MONOTONIC);
	set->cpu_start = upmc_clock_ns(CLOCK_THREAD_CPUTIME_ID);
	return PAPI_reset(own);
}

static int change_kind(const struct kind *kind)
{
	int status;

	initialise();
	if (upmc_papi_nr_implicit(&own))
		upmc_papi_stop_implicit(&own, NULL);
	status = upmc_papi_start_implicit(&own, kind->codes, kind->nr);
	if (status)
		return status;
	papi_set_at(own)->rate_call = kind->call;
	return begin_interval();
}

/* Ends an @interval and begins the next. The first of its kind is empty. */
static int next_interval(const struct kind *kind, struct interval *interval)
{
	int status;

	*interval = (struct interval){ 0 };
	if (!is_running(kind))
		return change_kind(kind);
	status = PAPI_read(own, interval->counts);
	if (status) {
		upmc_papi_stop_implicit(&own, NULL);
		return status;
	}
	interval->real_ns = upmc_clock_ns(CLOCK_MONOTONIC) - papi_set_at(own)->real_start;
	interval->cpu_ns = upmc_clock_ns(CLOCK_THREAD_CPUTIME_ID) - papi_set_at(own)->cpu_start;
	return begin_interval();
}

static float quotient(double dividend, double divisor)
{
	if (divisor == 0)
		return 0;
	return (float)(dividend / divisor);
}

/* The rate is for each cycle if the kind has those, and else for each microsecond on the CPU. */
static int measure(const struct kind *kind, struct interval *interval, float *time, float *cpu_time,
		   long long *count, float *rate)
{
	int status;

	if (!time || !cpu_time || !count || !rate)
		return upmc_papi_fail(PAPI_EINVAL);
	status = next_interval(kind, interval);
	if (status)
		return status;
	*time = quotient((double)interval->real_ns, NSEC_PER_SEC);
	*cpu_time = quotient((double)interval->cpu_ns, NSEC_PER_SEC);
	*count = interval->counts[0];
	if (kind->nr > 1)
		*rate = quotient((double)*count, (double)interval->counts[1]);
	else
		*rate = quotient((double)*count * 1000, (double)interval->cpu_ns);
	return PAPI_OK;
}

int PAPI_ipc(float *time, float *cpu_time, long long *instructions, float *ipc)
{
	static const struct kind kind = { { PAPI_TOT_INS, PAPI_TOT_CYC }, 2, __func__ };
	struct interval interval;

	return measure(&kind, &interval, time, cpu_time, instructions, ipc);
}

static bool has_reference_cycles(void)
{
	static _Atomic bool known, has;

	if (!known) {
		initialise();
		has = PAPI_query_event(PAPI_REF_CYC) == PAPI_OK;
		known = true;
	}
	return has;
}

int PAPI_epc(int event, float *time, float *cpu_time, long long *reference_cycles,
	     long long *cycles, long long *count, float *per_cycle)
{
	struct kind kind = { { event ?: PAPI_TOT_INS, PAPI_TOT_CYC, PAPI_REF_CYC }, 2, __func__ };
	struct interval interval;
	int status;

	if (!reference_cycles || !cycles)
		return upmc_papi_fail(PAPI_EINVAL);
	if (has_reference_cycles())
		kind.nr = 3;
	status = measure(&kind, &interval, time, cpu_time, count, per_cycle);
	if (status)
		return status;
	*cycles = interval.counts[1];
	*reference_cycles = interval.counts[2];
	return PAPI_OK;
}

int PAPI_flips_rate(int event, float *time, float *cpu_time, long long *count, float *millions)
{
	const struct kind kind = { { event }, 1, __func__ };
	struct interval interval;

	if (event != PAPI_FP_INS && event != PAPI_VEC_SP && event != PAPI_VEC_DP)
		return upmc_papi_fail(PAPI_ENOEVNT);
	return measure(&kind, &interval, time, cpu_time, count, millions);
}

int PAPI_flops_rate(int event, float *time, float *cpu_time, long long *count, float *millions)
{
	const struct kind kind = { { event }, 1, __func__ };
	struct interval interval;

	if (event != PAPI_FP_OPS && event != PAPI_SP_OPS && event != PAPI_DP_OPS)
		return upmc_papi_fail(PAPI_ENOEVNT);
	return measure(&kind, &interval, time, cpu_time, count, millions);
}

int PAPI_rate_stop(void)
{
	if (!upmc_papi_nr_implicit(&own))
		return upmc_papi_fail(PAPI_ENOEVNT);
	return upmc_papi_stop_implicit(&own, NULL);
}
