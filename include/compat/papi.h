/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * PAPI 7 on upmc: named regions, event sets, queries and timers, and the counter calls of PAPI 5.
 * The constants, states and return codes are PAPI's. What is not declared here is not there.
 *
 * Each thread sets regions up on first use. They count the events in PAPI_EVENTS, and are written
 * at exit into papi_hl_output/.
 */
#ifndef UPMC_COMPAT_PAPI_H
#define UPMC_COMPAT_PAPI_H

#include <limits.h>
#include <sys/types.h>

#include <fpapi.h>

#define PAPI_VERSION_NUMBER(major, minor, revision, increment) \
	((major) << 24 | (minor) << 16 | (revision) << 8 | (increment))
#define PAPI_VERSION_MAJOR(version) (((version) >> 24) & 0xff)
#define PAPI_VERSION_MINOR(version) (((version) >> 16) & 0xff)
#define PAPI_VERSION_REVISION(version) (((version) >> 8) & 0xff)
#define PAPI_VERSION_INCREMENT(version) ((version)&0xff)

#define PAPI_ESBSTR PAPI_ECMP
#define PAPI_2MAX_STR_LEN 256
#define PAPI_MAX_INFO_TERMS 12
#define PAPI_MAX_PRESET_EVENTS 128
#define PAPI_PRESET_MASK INT_MIN
#define PAPI_PRESET_AND_MASK INT_MAX
#define PAPI_NATIVE_MASK 0x40000000

#define long_long long long
#define u_long_long unsigned long long

/* The layout is PAPI's. @count is the number of events behind a preset, and 0 if this CPU lacks it. */
typedef struct event_info {
	unsigned int event_code;
	char symbol[PAPI_HUGE_STR_LEN];
	char short_descr[PAPI_MIN_STR_LEN];
	char long_descr[PAPI_HUGE_STR_LEN];
	int component_index;
	char units[PAPI_MIN_STR_LEN];
	int location, data_type, value_type, timescope, update_type, update_freq;
	unsigned int count;
	unsigned int event_type;
	char derived[PAPI_MIN_STR_LEN];
	char postfix[PAPI_2MAX_STR_LEN];
	unsigned int code[PAPI_MAX_INFO_TERMS];
	char name[PAPI_MAX_INFO_TERMS][PAPI_2MAX_STR_LEN];
	char note[PAPI_HUGE_STR_LEN];
} PAPI_event_info_t;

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
/* The most events that a set of this thread can have. The only component is 0, the CPU. */
int PAPI_num_hwctrs(void);
int PAPI_num_cmp_hwctrs(int component);

/* Events. A name is that of a preset, or any that upmc knows. @name has PAPI_MAX_STR_LEN bytes. */
int PAPI_query_event(int code);
int PAPI_query_named_event(const char *name);
int PAPI_event_name_to_code(const char *name, int *code);
int PAPI_event_code_to_name(int code, char *name);
int PAPI_get_event_info(int code, PAPI_event_info_t *info);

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
 * A set counts the thread that starts it, in user mode and from zero, and a thread runs one at a
 * time. Accumulating adds the counts to @values and zeroes them. If the counters were lost, these
 * give PAPI_ECLOST until a reset or a start.
 */
int PAPI_start(int handle);
int PAPI_read(int handle, long long *values);
int PAPI_accum(int handle, long long *values);
int PAPI_reset(int handle);
int PAPI_stop(int handle, long long *values);

/* PAPI 5's counters need no initialisation. Reading zeroes them, as accumulating does. */
int PAPI_num_counters(void);
int PAPI_start_counters(const int *codes, int nr);
int PAPI_read_counters(long long *values, int nr);
int PAPI_accum_counters(long long *values, int nr);
int PAPI_stop_counters(long long *values, int nr);

/* The timestamp counter, the time of day, and this thread's CPU time. */
long long PAPI_get_real_cyc(void);
long long PAPI_get_real_usec(void);
long long PAPI_get_real_nsec(void);
long long PAPI_get_virt_usec(void);
long long PAPI_get_virt_nsec(void);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif /* UPMC_COMPAT_PAPI_H */
