// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* PAPI's Fortran subroutines. The compiler passes a string's size after the other arguments. */
#include <string.h>

#include "papi/hl.h"

/* Compilers, and gfortran's options, differ in how they spell a subroutine's symbol. */
#define SPELLING(symbol, fn) \
	extern typeof(fn)(symbol) __attribute__((alias(#fn), visibility("default")))
#define SUBROUTINE(lower, upper, statement, ...)   \
	static void call_##lower(__VA_ARGS__)      \
	{                                          \
		(statement);                       \
	}                                          \
	SPELLING(papif_##lower, call_##lower);     \
	SPELLING(papif_##lower##_, call_##lower);  \
	SPELLING(papif_##lower##__, call_##lower); \
	SPELLING(PAPIF_##upper, call_##lower)

/* A Fortran string is padded with blanks. */
#define C_TEXT(text, size) c_text((char[PAPI_HUGE_STR_LEN]){ 0 }, text, size)

static const char *c_text(char *buffer, const char *text, int size)
{
	snprintf(buffer, PAPI_HUGE_STR_LEN, "%.*s", (int)papi_name_length(text, size), text);
	return buffer;
}

static int name_of(int code, char *name, int size)
{
	char text[PAPI_MAX_STR_LEN] = "";
	int status = PAPI_event_code_to_name(code, text);

	memset(name, ' ', size);
	memcpy(name, text, strnlen(text, size));
	return status;
}

SUBROUTINE(hl_region_begin, HL_REGION_BEGIN, *check = upmc_papi_begin(name, size), const char *name,
	   int *check, int size);
SUBROUTINE(hl_read, HL_READ, *check = upmc_papi_read(name, size), const char *name, int *check,
	   int size);
SUBROUTINE(hl_region_end, HL_REGION_END, *check = upmc_papi_end(name, size), const char *name,
	   int *check, int size);
SUBROUTINE(hl_stop, HL_STOP, *check = PAPI_hl_stop(), int *check);

SUBROUTINE(library_init, LIBRARY_INIT, *check = PAPI_library_init(*check), int *check);
SUBROUTINE(is_initialized, IS_INITIALIZED, *level = PAPI_is_initialized(), int *level);
SUBROUTINE(shutdown, SHUTDOWN, PAPI_shutdown(), void);
SUBROUTINE(thread_init, THREAD_INIT, *check = PAPI_thread_init(id), unsigned long (*id)(void),
	   int *check);
SUBROUTINE(register_thread, REGISTER_THREAD, *check = PAPI_register_thread(), int *check);
SUBROUTINE(unregister_thread, UNREGISTER_THREAD, *check = PAPI_unregister_thread(), int *check);
SUBROUTINE(num_hwctrs, NUM_HWCTRS, *nr = PAPI_num_hwctrs(), int *nr);
SUBROUTINE(perror, PERROR, PAPI_perror(C_TEXT(prefix, size)), const char *prefix, int size);
SUBROUTINE(query_event, QUERY_EVENT, *check = PAPI_query_event(*code), const int *code, int *check);
SUBROUTINE(query_named_event, QUERY_NAMED_EVENT,
	   *check = PAPI_query_named_event(C_TEXT(name, size)), const char *name, int *check,
	   int size);
SUBROUTINE(event_name_to_code, EVENT_NAME_TO_CODE,
	   *check = PAPI_event_name_to_code(C_TEXT(name, size), code), const char *name, int *code,
	   int *check, int size);
SUBROUTINE(event_code_to_name, EVENT_CODE_TO_NAME, *check = name_of(*code, name, size),
	   const int *code, char *name, int *check, int size);
SUBROUTINE(create_eventset, CREATE_EVENTSET, *check = PAPI_create_eventset(handle), int *handle,
	   int *check);
SUBROUTINE(destroy_eventset, DESTROY_EVENTSET, *check = PAPI_destroy_eventset(handle), int *handle,
	   int *check);
SUBROUTINE(add_event, ADD_EVENT, *check = PAPI_add_event(*handle, *code), const int *handle,
	   const int *code, int *check);
SUBROUTINE(add_named_event, ADD_NAMED_EVENT,
	   *check = PAPI_add_named_event(*handle, C_TEXT(name, size)), const int *handle,
	   const char *name, int *check, int size);
SUBROUTINE(remove_event, REMOVE_EVENT, *check = PAPI_remove_event(*handle, *code),
	   const int *handle, const int *code, int *check);
SUBROUTINE(remove_named_event, REMOVE_NAMED_EVENT,
	   *check = PAPI_remove_named_event(*handle, C_TEXT(name, size)), const int *handle,
	   const char *name, int *check, int size);
SUBROUTINE(add_events, ADD_EVENTS, *check = PAPI_add_events(*handle, codes, *nr), const int *handle,
	   const int *codes, const int *nr, int *check);
SUBROUTINE(num_events, NUM_EVENTS, *nr = PAPI_num_events(*handle), const int *handle, int *nr);
SUBROUTINE(cleanup_eventset, CLEANUP_EVENTSET, *check = PAPI_cleanup_eventset(*handle),
	   const int *handle, int *check);
SUBROUTINE(start, START, *check = PAPI_start(*handle), const int *handle, int *check);
SUBROUTINE(reset, RESET, *check = PAPI_reset(*handle), const int *handle, int *check);
SUBROUTINE(read, READ, *check = PAPI_read(*handle, values), const int *handle, long long *values,
	   int *check);
SUBROUTINE(accum, ACCUM, *check = PAPI_accum(*handle, values), const int *handle, long long *values,
	   int *check);
SUBROUTINE(stop, STOP, *check = PAPI_stop(*handle, values), const int *handle, long long *values,
	   int *check);
SUBROUTINE(num_counters, NUM_COUNTERS, *nr = PAPI_num_counters(), int *nr);
SUBROUTINE(start_counters, START_COUNTERS, *check = PAPI_start_counters(codes, *nr),
	   const int *codes, const int *nr, int *check);
SUBROUTINE(read_counters, READ_COUNTERS, *check = PAPI_read_counters(values, *nr),
	   long long *values, const int *nr, int *check);
SUBROUTINE(accum_counters, ACCUM_COUNTERS, *check = PAPI_accum_counters(values, *nr),
	   long long *values, const int *nr, int *check);
SUBROUTINE(stop_counters, STOP_COUNTERS, *check = PAPI_stop_counters(values, *nr),
	   long long *values, const int *nr, int *check);
SUBROUTINE(get_real_cyc, GET_REAL_CYC, *time = PAPI_get_real_cyc(), long long *time);
SUBROUTINE(get_real_usec, GET_REAL_USEC, *time = PAPI_get_real_usec(), long long *time);
SUBROUTINE(get_real_nsec, GET_REAL_NSEC, *time = PAPI_get_real_nsec(), long long *time);
SUBROUTINE(get_virt_usec, GET_VIRT_USEC, *time = PAPI_get_virt_usec(), long long *time);
SUBROUTINE(get_virt_nsec, GET_VIRT_NSEC, *time = PAPI_get_virt_nsec(), long long *time);
