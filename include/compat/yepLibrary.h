/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The cycle counter of Yeppp! on upmc. */
#ifndef UPMC_COMPAT_YEPLIBRARY_H
#define UPMC_COMPAT_YEPLIBRARY_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef uint8_t Yep8u;
typedef uint16_t Yep16u;
typedef uint32_t Yep32u;
typedef uint64_t Yep64u;
typedef int8_t Yep8s;
typedef int16_t Yep16s;
typedef int32_t Yep32s;
typedef int64_t Yep64s;
typedef float Yep32f;
typedef double Yep64f;
typedef size_t YepSize;

enum YepStatus {
	YepStatusOk = 0,
	YepStatusNullPointer = 1,
	YepStatusMisalignedPointer = 2,
	YepStatusInvalidArgument = 3,
	YepStatusInvalidData = 4,
	YepStatusInvalidState = 5,
	YepStatusUnsupportedHardware = 6,
	YepStatusUnsupportedSoftware = 7,
	YepStatusInsufficientBuffer = 8,
	YepStatusOutOfMemory = 9,
	YepStatusSystemError = 10,
	YepStatusAccessDenied = 11
};

#define YepSystemFeatureCycleCounter 1ULL
#define YepSystemFeatureCycleCounter64Bit 2ULL

/**
 * yepLibrary_Init() - do nothing, since each thread sets itself up on first use
 *
 * Return: YepStatusOk.
 */
enum YepStatus yepLibrary_Init(void);

/**
 * yepLibrary_Release() - free the calling thread's counter, as its exit does
 *
 * Return: YepStatusOk.
 */
enum YepStatus yepLibrary_Release(void);

/**
 * yepLibrary_GetCpuSystemFeatures() - tell whether cycles can be counted
 * @features: receives both YepSystemFeature bits if so, else 0
 *
 * Return: YepStatusOk or YepStatusNullPointer.
 */
enum YepStatus yepLibrary_GetCpuSystemFeatures(Yep64u *features);

/**
 * yepLibrary_GetCpuCyclesAcquire() - begin to count the calling thread's cycles; pairs nest
 * @state: receives what the release needs; unchanged on failure
 *
 * The source is the module, else perf, else on x86 the timestamp counter.
 *
 * Return: YepStatusOk, NullPointer, UnsupportedHardware, AccessDenied, OutOfMemory or SystemError.
 */
enum YepStatus yepLibrary_GetCpuCyclesAcquire(Yep64u *state);

/**
 * yepLibrary_GetCpuCyclesRelease() - get the cycles since an acquire
 * @state: from an acquire on this thread; it is zeroed
 * @cycles: receives the count; may be @state itself
 *
 * Return: YepStatusOk, NullPointer, InvalidState, or SystemError if the counter was lost. After
 * a loss the states of enclosing pairs are invalid, and new pairs work.
 */
enum YepStatus yepLibrary_GetCpuCyclesRelease(Yep64u *state, Yep64u *cycles);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif /* UPMC_COMPAT_YEPLIBRARY_H */
