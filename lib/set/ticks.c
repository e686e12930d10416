// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The timestamp counter, and the source that counts it while a set is started. */
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <upmc/ticks.h>

#include "events/file.h"
#include "set/error.h"
#include "set/source.h"

#define NSEC_PER_SEC 1000000000ULL

static inline uint64_t clock_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC_RAW, &now);
	return now.tv_sec * NSEC_PER_SEC + now.tv_nsec;
}

#if defined(__x86_64__)

#define CALIBRATION_NS 2000000

static uint64_t tsc_hz;

uint64_t upmc_ticks_now(void)
{
	__builtin_ia32_lfence();
	return __builtin_ia32_rdtsc();
}

/* Of several tries, the quickest is the one that nothing interrupted. */
static void read_both(uint64_t *ticks, uint64_t *ns)
{
	uint64_t best = UINT64_MAX;

	for (int i = 0; i < 8; i++) {
		uint64_t before = upmc_ticks_now(), now = clock_ns();
		uint64_t width = upmc_ticks_now() - before;

		if (width <= best) {
			best = width;
			*ticks = before + width / 2;
			*ns = now;
		}
	}
}

/* Neither CPUID nor sysfs gives the TSC's frequency on every machine. */
static void calibrate(void)
{
	uint64_t ticks[2] = { 0 }, ns[2] = { 0 };

	read_both(&ticks[0], &ns[0]);
	do {
		nanosleep(&(struct timespec){ .tv_nsec = CALIBRATION_NS }, NULL);
		read_both(&ticks[1], &ns[1]);
	} while (ns[1] - ns[0] < CALIBRATION_NS);
	tsc_hz = (uint64_t)((double)(ticks[1] - ticks[0]) * NSEC_PER_SEC / (double)(ns[1] - ns[0]));
}

uint64_t upmc_ticks_hz(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, calibrate);
	return tsc_hz;
}

#elif defined(__aarch64__)

uint64_t upmc_ticks_now(void)
{
	uint64_t count;

	__asm__ __volatile__("isb\nmrs %0, cntvct_el0" : "=r"(count) : : "memory");
	return count;
}

uint64_t upmc_ticks_hz(void)
{
	uint64_t hz;

	__asm__("mrs %0, cntfrq_el0" : "=r"(hz));
	return hz;
}

#elif defined(__arm__) && __ARM_ARCH >= 7

static bool generic_timer;

static void find_generic_timer(void)
{
	char sources[256];

	generic_timer = upmc_read_line(sources, sizeof(sources), "%s/available_clocksource",
				       "/sys/devices/system/clocksource/clocksource0") &&
			strstr(sources, "arch_sys_counter");
}

/* The Cortex-A5, A8 and A9 have none, and would fault. */
static bool has_generic_timer(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, find_generic_timer);
	return generic_timer;
}

uint64_t upmc_ticks_now(void)
{
	uint64_t count;

	if (!has_generic_timer())
		return clock_ns();
	__asm__ __volatile__("isb\nmrrc p15, 1, %Q0, %R0, c14" : "=r"(count) : : "memory");
	return count;
}

uint64_t upmc_ticks_hz(void)
{
	uint32_t hz;

	if (!has_generic_timer())
		return NSEC_PER_SEC;
	__asm__ __volatile__("mrc p15, 0, %0, c14, c0, 0" : "=r"(hz));
	return hz;
}

#else

uint64_t upmc_ticks_now(void)
{
	return clock_ns();
}

uint64_t upmc_ticks_hz(void)
{
	return NSEC_PER_SEC;
}

#endif

#define RUNNING (1ULL << 63)

struct ticks_source {
	struct upmc_source source;
	unsigned int nr;
	/*
	 * The total of a stopped source, or RUNNING and the count at which the total was zero.
	 * One word, so that any thread can read and change it without a lock.
	 */
	_Atomic uint64_t state;
};

static struct ticks_source *to_ticks(struct upmc_source *source)
{
	return (struct ticks_source *)source;
}

/* Turns a total into the count at which it was zero, and back. */
static uint64_t before_now(uint64_t state)
{
	return (upmc_ticks_now() - state) & ~RUNNING;
}

static int set_running(struct ticks_source *ticks, uint64_t running)
{
	uint64_t state = ticks->state;

	while ((state & RUNNING) != running &&
	       !atomic_compare_exchange_weak(&ticks->state, &state, before_now(state) | running))
		;
	return 0;
}

static int ticks_start(struct upmc_source *source)
{
	return set_running(to_ticks(source), RUNNING);
}

static int ticks_stop(struct upmc_source *source)
{
	return set_running(to_ticks(source), 0);
}

static int ticks_reset(struct upmc_source *source)
{
	struct ticks_source *ticks = to_ticks(source);
	uint64_t state = ticks->state;

	while (!atomic_compare_exchange_weak(&ticks->state, &state,
					     state & RUNNING ? upmc_ticks_now() | RUNNING : 0))
		;
	return 0;
}

static int ticks_read(struct upmc_source *source, uint64_t *values, bool owner)
{
	struct ticks_source *ticks = to_ticks(source);
	uint64_t total = ticks->state;

	if (total & RUNNING)
		total = before_now(total);
	for (unsigned int i = 0; i < ticks->nr; i++)
		values[i] = total;
	return 0;
}

static void ticks_close(struct upmc_source *source)
{
	free(source);
}

static const struct upmc_source_ops ticks_ops = {
	.start = ticks_start,
	.stop = ticks_stop,
	.reset = ticks_reset,
	.read = ticks_read,
	.close = ticks_close,
};

int upmc_ticks_open(struct upmc_source **source, const struct upmc_request *request)
{
	struct ticks_source *ticks = calloc(1, sizeof(*ticks));

	if (!ticks)
		return upmc_no_memory();
	ticks->source.ops = &ticks_ops;
	ticks->nr = request->nr;
	*source = &ticks->source;
	return 0;
}

void upmc_ticks_stop_at(struct upmc_source *source, uint64_t total)
{
	to_ticks(source)->state = total & ~RUNNING;
}
