// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The cycle counter of Yeppp!. Each thread keeps one set open from its first use. */
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>

#include <upmc/events.h>
#include <yepLibrary.h>

#include "arch/arch.h"
#include "base/macros.h"

/* 2^64 over the golden ratio: its multiples lie far apart. */
#define ORIGIN_STEP 0x9e3779b97f4a7c15ULL

/*
 * The state that an acquire gives is the set's total, plus an origin that is new for each set. A
 * state from another thread, or from before a loss or a fork, has another origin. It then seems to
 * lie far in the future, and is refused.
 */
static __thread struct {
	struct upmc_set *set;
	uint64_t origin;
} counter __attribute__((tls_model("initial-exec")));

static _Atomic uint64_t nr_origins;
static pthread_key_t exit_key;
static _Atomic bool has_exit_key;

static void close_counter(void *unused)
{
	upmc_close(counter.set);
	counter.set = NULL;
}

static void create_exit_key(void)
{
	has_exit_key = pthread_key_create(&exit_key, close_counter) == 0;
}

/* The library may be about to be unloaded, so no thread's exit may call it afterwards. */
static __attribute__((destructor)) void delete_exit_key(void)
{
	if (has_exit_key)
		pthread_key_delete(exit_key);
}

static enum YepStatus open_counter(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	int err;

	close_counter(NULL);
	pthread_once(&once, create_exit_key);
	if (!has_exit_key || pthread_setspecific(exit_key, &counter))
		return YepStatusOutOfMemory;
	counter.origin = ++nr_origins * ORIGIN_STEP;

	err = upmc_open(&counter.set, "cycles", NULL);
	if (err == -EOPNOTSUPP)
		err = upmc_open(&counter.set, upmc_default_events(1), NULL);
	if (err && UPMC_ARCH_TICKS_RESEMBLE_CYCLES)
		err = upmc_open(&counter.set, "ticks", NULL);
	switch (err) {
	case 0:
		return YepStatusOk;
	case -ENODEV:
	case -EOPNOTSUPP:
		return YepStatusUnsupportedHardware;
	case -EACCES:
	case -EPERM:
		return YepStatusAccessDenied;
	case -ENOMEM:
		return YepStatusOutOfMemory;
	default:
		return YepStatusSystemError;
	}
}

UPMC_ALWAYS_INLINE int read_counter(uint64_t *now)
{
	if (unlikely(!counter.set))
		return -EBADF;
	return upmc_read(counter.set, now, 1);
}

enum YepStatus yepLibrary_Init(void)
{
	return YepStatusOk;
}

enum YepStatus yepLibrary_Release(void)
{
	close_counter(NULL);
	return YepStatusOk;
}

enum YepStatus yepLibrary_GetCpuSystemFeatures(Yep64u *features)
{
	Yep64u state;

	if (!features)
		return YepStatusNullPointer;
	*features = 0;
	if (yepLibrary_GetCpuCyclesAcquire(&state) == YepStatusOk)
		*features = YepSystemFeatureCycleCounter | YepSystemFeatureCycleCounter64Bit;
	return YepStatusOk;
}

enum YepStatus yepLibrary_GetCpuCyclesAcquire(Yep64u *state)
{
	uint64_t now;

	if (!state)
		return YepStatusNullPointer;
	/* The first use, a loss and a fork all call for a new set. */
	if (unlikely(read_counter(&now))) {
		enum YepStatus status = open_counter();

		if (status != YepStatusOk)
			return status;
		if (read_counter(&now))
			return YepStatusSystemError;
	}
	*state = counter.origin + now;
	return YepStatusOk;
}

enum YepStatus yepLibrary_GetCpuCyclesRelease(Yep64u *state, Yep64u *cycles)
{
	uint64_t now = 0, start;
	int err = read_counter(&now);

	if (!state || !cycles)
		return YepStatusNullPointer;
	if (!*state || !counter.set || err == -ECHILD)
		return YepStatusInvalidState;
	start = *state - counter.origin;
	*state = 0;
	if (err) {
		close_counter(NULL);
		return YepStatusSystemError;
	}
	if (start > now)
		return YepStatusInvalidState;
	*cycles = now - start;
	return YepStatusOk;
}
