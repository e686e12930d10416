// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* PAPI's Fortran subroutines for regions, events, sets and counting. */
#include "papi/fortran.h"
#include "papi/hl.h"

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

	papi_put_fortran(name, size, text);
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
SUBROUTINE(thread_id, THREAD_ID, *id = PAPI_thread_id(), unsigned long *id);
SUBROUTINE(register_thread, REGISTER_THREAD, *check = PAPI_register_thread(), int *check);
SUBROUTINE(unregister_thread, UNREGISTER_THREAD, *check = PAPI_unregister_thread(), int *check);
SUBROUTINE(lock, LOCK, *check = PAPI_lock(*lock), const int *lock, int *check);
SUBROUTINE(unlock, UNLOCK, *check = PAPI_unlock(*lock), const int *lock, int *check);
SUBROUTINE(num_cmp_hwctrs, NUM_CMP_HWCTRS, *nr = PAPI_num_cmp_hwctrs(*component),
	   const int *component, int *nr);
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
SUBROUTINE(enum_event, ENUM_EVENT, *check = PAPI_enum_event(code, *step), int *code,
	   const int *step, int *check);
SUBROUTINE(create_eventset, CREATE_EVENTSET, *check = PAPI_create_eventset(handle), int *handle,
	   int *check);
SUBROUTINE(destroy_eventset, DESTROY_EVENTSET, *check = PAPI_destroy_eventset(handle), int *handle,
	   int *check);
SUBROUTINE(assign_eventset_component, ASSIGN_EVENTSET_COMPONENT,
	   *check = PAPI_assign_eventset_component(*handle, *component), const int *handle,
	   const int *component, int *check);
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
SUBROUTINE(remove_events, REMOVE_EVENTS, *check = PAPI_remove_events(*handle, codes, *nr),
	   const int *handle, const int *codes, const int *nr, int *check);
SUBROUTINE(list_events, LIST_EVENTS, *check = PAPI_list_events(*handle, codes, nr),
	   const int *handle, int *codes, int *nr, int *check);
SUBROUTINE(state, STATE, *check = PAPI_state(*handle, state), const int *handle, int *state,
	   int *check);
SUBROUTINE(num_events, NUM_EVENTS, *nr = PAPI_num_events(*handle), const int *handle, int *nr);
SUBROUTINE(cleanup_eventset, CLEANUP_EVENTSET, *check = PAPI_cleanup_eventset(*handle),
	   const int *handle, int *check);
SUBROUTINE(start, START, *check = PAPI_start(*handle), const int *handle, int *check);
SUBROUTINE(reset, RESET, *check = PAPI_reset(*handle), const int *handle, int *check);
SUBROUTINE(read, READ, *check = PAPI_read(*handle, values), const int *handle, long long *values,
	   int *check);
SUBROUTINE(read_ts, READ_TS, *check = PAPI_read_ts(*handle, values, cycles), const int *handle,
	   long long *values, long long *cycles, int *check);
SUBROUTINE(accum, ACCUM, *check = PAPI_accum(*handle, values), const int *handle, long long *values,
	   int *check);
SUBROUTINE(stop, STOP, *check = PAPI_stop(*handle, values), const int *handle, long long *values,
	   int *check);
SUBROUTINE(ipc, IPC, *check = PAPI_ipc(time, cpu_time, count, rate), float *time, float *cpu_time,
	   long long *count, float *rate, int *check);
SUBROUTINE(epc, EPC, *check = PAPI_epc(*event, time, cpu_time, reference, cycles, count, rate),
	   const int *event, float *time, float *cpu_time, long long *reference, long long *cycles,
	   long long *count, float *rate, int *check);
SUBROUTINE(flips_rate, FLIPS_RATE, *check = PAPI_flips_rate(*event, time, cpu_time, count, rate),
	   const int *event, float *time, float *cpu_time, long long *count, float *rate,
	   int *check);
SUBROUTINE(flops_rate, FLOPS_RATE, *check = PAPI_flops_rate(*event, time, cpu_time, count, rate),
	   const int *event, float *time, float *cpu_time, long long *count, float *rate,
	   int *check);
SUBROUTINE(rate_stop, RATE_STOP, *check = PAPI_rate_stop(), int *check);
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
SUBROUTINE(get_virt_cyc, GET_VIRT_CYC, *time = PAPI_get_virt_cyc(), long long *time);
SUBROUTINE(get_virt_usec, GET_VIRT_USEC, *time = PAPI_get_virt_usec(), long long *time);
SUBROUTINE(get_virt_nsec, GET_VIRT_NSEC, *time = PAPI_get_virt_nsec(), long long *time);
