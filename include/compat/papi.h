/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * PAPI 7 on upmc: named regions, event sets, options, queries, rates and timers, and the counter calls
 * of PAPI 5. The constants, states and return codes are PAPI's. What is not declared is not there.
 *
 * Each thread sets regions up on first use. They count the events in PAPI_EVENTS, and are written
 * at exit into papi_hl_output/.
 */
#ifndef UPMC_COMPAT_PAPI_H
#define UPMC_COMPAT_PAPI_H

/* Programs count on PAPI's header for these three. */
#include <limits.h>
#include <signal.h>
#include <sys/types.h>

#include "papiStdEventDefs.h"
#include "papi_info.h"
#include "papi_options.h"

#define PAPI_VERSION_NUMBER(major, minor, revision, increment) \
	((major) << 24 | (minor) << 16 | (revision) << 8 | (increment))
#define PAPI_VERSION_MAJOR(version) (((version) >> 24) & 0xff)
#define PAPI_VERSION_MINOR(version) (((version) >> 16) & 0xff)
#define PAPI_VERSION_REVISION(version) (((version) >> 8) & 0xff)
#define PAPI_VERSION_INCREMENT(version) ((version)&0xff)

/* Builds read the version from this line of PAPI's, in just this form. */
#undef PAPI_VERSION
/* clang-format off */
#define PAPI_VERSION PAPI_VERSION_NUMBER(7,0,0,0)
/* clang-format on */

#define PAPI_ESBSTR PAPI_ECMP
#define PAPI_NUM_LOCK PAPI_LOCK_NUM
#define PAPI_NUM_TLS PAPI_TLS_NUM
#define PAPI_TLS_ALL_THREADS 0x10
#define PAPI_OVERFLOW_FORCE_SW 0x40
#define PAPI_OVERFLOW_HARDWARE 0x80
#define PAPI_PROFIL_FORCE_SW 0x40

/* The steps of PAPI_enum_event(). */
enum {
	PAPI_ENUM_EVENTS = 0,
	PAPI_ENUM_ALL = 0,
	PAPI_ENUM_FIRST = 1,
	PAPI_PRESET_ENUM_AVAIL = 2,
	PAPI_NTV_ENUM_UMASKS = 15,
	PAPI_NTV_ENUM_UMASK_COMBOS = 16
};

#define long_long long long
#define u_long_long unsigned long long

#define PAPI_COMPONENT_INDEX(code) PAPI_get_event_component(code)
#define PAPI_descr_error(status) PAPI_strerror(status)

typedef unsigned long PAPI_thread_id_t;
typedef void (*PAPI_overflow_handler_t)(int handle, void *address, long long events, void *context);

typedef struct {
	void *pr_base;
	unsigned int pr_size;
	vptr_t pr_off;
	unsigned int pr_scale;
} PAPI_sprofil_t;

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/**
 * PAPI_hl_region_begin() - enter a region, and make a record of it
 * @region: its name, which is copied
 *
 * Return: PAPI_OK, PAPI_EINVAL for NULL, or PAPI_ENOMEM. If the thread gets no counters, the
 * region is entered but not recorded, with PAPI_ECNFLCT, PAPI_EPERM, PAPI_ECLOST or PAPI_ESYS.
 */
int PAPI_hl_region_begin(const char *region);

/**
 * PAPI_hl_read() - add the counts since the innermost region's begin to its record
 * @region: that region's name; any other gets a warning and records nothing
 *
 * Return: PAPI_OK, PAPI_EMISC before the thread's first begin, PAPI_EINVAL for NULL,
 * PAPI_ENOMEM, or PAPI_ECLOST if the counters were lost since the region began.
 */
int PAPI_hl_read(const char *region);

/**
 * PAPI_hl_region_end() - leave the innermost region
 * @region: that region's name
 *
 * Return: PAPI_OK, PAPI_EMISC before the thread's first begin, PAPI_EINVAL for another name,
 * which changes nothing, or PAPI_ECLOST for a region that is left but not recorded.
 */
int PAPI_hl_region_end(const char *region);

/**
 * PAPI_hl_stop() - free the calling thread's counters until its next begin
 *
 * Return: PAPI_OK, or PAPI_ENOEVNT if they do not run.
 */
int PAPI_hl_stop(void);

/**
 * PAPI_strerror() - put a status into words
 * @code: the status
 *
 * Return: a constant, or NULL for a number that is no status.
 */
char *PAPI_strerror(int code);

/* Prints this thread's last status on standard error, with its cause if upmc knows one. */
void PAPI_perror(const char *prefix);

/* The library. Initialising returns @version if that is one of PAPI 7. A thread need not register. */
int PAPI_library_init(int version);
int PAPI_is_initialized(void);
void PAPI_shutdown(void);
int PAPI_thread_init(unsigned long (*id)(void));
unsigned long PAPI_thread_id(void);
int PAPI_register_thread(void);
int PAPI_unregister_thread(void);

/* Two locks, and some pointers of each thread, for the program's own use. */
int PAPI_lock(int lock);
int PAPI_unlock(int lock);
int PAPI_get_thr_specific(int tag, void **data);
int PAPI_set_thr_specific(int tag, void *data);

/* The machine and the program. These give NULL before the library is initialised. */
const PAPI_hw_info_t *PAPI_get_hardware_info(void);
const PAPI_exe_info_t *PAPI_get_executable_info(void);

/* The only component is 0, the CPU, which has the name "perf_event". */
int PAPI_num_components(void);
const PAPI_component_info_t *PAPI_get_component_info(int component);
int PAPI_get_component_index(const char *name);
int PAPI_get_event_component(int code);
int PAPI_get_eventset_component(int handle);
/* The most events that a set of this thread can have. */
int PAPI_num_hwctrs(void);
int PAPI_num_cmp_hwctrs(int component);

/*
 * Options. The domain and the granularity of these calls are the defaults, which a set takes with
 * its first event. A multiplexed set counts as any other, and refuses an event that does not fit.
 */
int PAPI_get_opt(int option, PAPI_option_t *value);
int PAPI_get_cmp_opt(int option, PAPI_option_t *value, int component);
int PAPI_set_opt(int option, PAPI_option_t *value);
int PAPI_set_debug(int level);
int PAPI_set_domain(int domain);
int PAPI_set_cmp_domain(int domain, int component);
int PAPI_set_granularity(int granularity);
int PAPI_set_cmp_granularity(int granularity, int component);
int PAPI_multiplex_init(void);
int PAPI_set_multiplex(int handle);
int PAPI_get_multiplex(int handle);

/* Events. A name is that of a preset, or any that upmc knows. @name has PAPI_MAX_STR_LEN bytes. */
int PAPI_query_event(int code);
int PAPI_query_named_event(const char *name);
int PAPI_event_name_to_code(const char *name, int *code);
int PAPI_event_code_to_name(int code, char *name);
int PAPI_get_event_info(int code, PAPI_event_info_t *info);
/* These move @code on by a @step. They start from PAPI_PRESET_MASK or PAPI_NATIVE_MASK. */
int PAPI_enum_event(int *code, int step);
int PAPI_enum_cmp_event(int *code, int step, int component);

/*
 * Event sets. A handle starts as PAPI_NULL, a set changes only while it is stopped, and it must be
 * empty to be destroyed. If one of several codes fails after the first, the result is its position.
 */
int PAPI_create_eventset(int *handle);
int PAPI_assign_eventset_component(int handle, int component);
int PAPI_add_event(int handle, int code);
int PAPI_add_events(int handle, const int *codes, int nr);
int PAPI_add_named_event(int handle, const char *name);
int PAPI_remove_event(int handle, int code);
int PAPI_remove_events(int handle, const int *codes, int nr);
int PAPI_remove_named_event(int handle, const char *name);
int PAPI_num_events(int handle);
int PAPI_list_events(int handle, int *codes, int *nr);
int PAPI_state(int handle, int *state);
int PAPI_cleanup_eventset(int handle);
int PAPI_destroy_eventset(int *handle);

/*
 * A set counts the thread that starts it, in its domain and from zero, and a thread runs one at a
 * time. Accumulating adds the counts to @values and zeroes them. If the counters were lost, these
 * give PAPI_ECLOST until a reset or a start.
 */
int PAPI_start(int handle);
int PAPI_read(int handle, long long *values);
int PAPI_read_ts(int handle, long long *values, long long *cycles);
int PAPI_accum(int handle, long long *values);
int PAPI_reset(int handle);
int PAPI_stop(int handle, long long *values);

/*
 * Rates need no initialisation. The first call starts to count and gives zeros, and each later one
 * gives the figures since the one before. The times are in seconds, and @millions is for each second
 * of @cpu_time. An @event of 0 stands for PAPI_TOT_INS.
 */
int PAPI_ipc(float *time, float *cpu_time, long long *instructions, float *ipc);
int PAPI_epc(int event, float *time, float *cpu_time, long long *reference_cycles,
	     long long *cycles, long long *count, float *per_cycle);
int PAPI_flips_rate(int event, float *time, float *cpu_time, long long *count, float *millions);
int PAPI_flops_rate(int event, float *time, float *cpu_time, long long *count, float *millions);
int PAPI_rate_stop(void);

/*
 * upmc neither samples nor attaches. These are here so that a program which merely can use them
 * links. They check their set as PAPI does, and then refuse.
 */
int PAPI_overflow(int handle, int code, int threshold, int flags, PAPI_overflow_handler_t handler);
int PAPI_get_overflow_event_index(int handle, long long events, int *positions, int *nr);
int PAPI_profil(void *buffer, unsigned int size, vptr_t offset, unsigned int scale, int handle,
		int code, int threshold, int flags);
int PAPI_sprofil(PAPI_sprofil_t *buffers, int nr, int handle, int code, int threshold, int flags);
int PAPI_attach(int handle, unsigned long tid);
int PAPI_detach(int handle);

/* PAPI 5's counters need no initialisation. Reading zeroes them, as accumulating does. */
int PAPI_num_counters(void);
int PAPI_start_counters(const int *codes, int nr);
int PAPI_read_counters(long long *values, int nr);
int PAPI_accum_counters(long long *values, int nr);
int PAPI_stop_counters(long long *values, int nr);

/*
 * The time of day, and this thread's CPU time. Real cycles are those of the timestamp counter.
 * Virtual ones, and real ones on 32-bit Arm, are the time at the CPU's highest frequency.
 */
long long PAPI_get_real_cyc(void);
long long PAPI_get_real_usec(void);
long long PAPI_get_real_nsec(void);
long long PAPI_get_virt_cyc(void);
long long PAPI_get_virt_usec(void);
long long PAPI_get_virt_nsec(void);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif /* UPMC_COMPAT_PAPI_H */
