/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* What PAPI_get_opt() and PAPI_set_opt() take, in PAPI's layouts. fpapi.h has the other options. */
#ifndef UPMC_COMPAT_PAPI_OPTIONS_H
#define UPMC_COMPAT_PAPI_OPTIONS_H

#include "papi_info.h"

#define PAPI_DATA_ADDRESS 23
#define PAPI_INSTR_ADDRESS 24
#define PAPI_DEF_ITIMER 25
#define PAPI_DEF_ITIMER_NS 26
#define PAPI_CPU_ATTACH 27
#define PAPI_INHERIT 28
#define PAPI_USER_EVENTS_FILE 29

#define PAPI_INHERIT_NONE 0
#define PAPI_INHERIT_ALL 1

typedef struct {
	char lib_preload_env[PAPI_MAX_STR_LEN];
	char lib_preload_sep;
	char lib_dir_env[PAPI_MAX_STR_LEN];
	char lib_dir_sep;
} PAPI_preload_info_t;

typedef int (*PAPI_debug_handler_t)(int status);

typedef struct {
	int level;
	PAPI_debug_handler_t handler;
} PAPI_debug_option_t;

typedef struct {
	int eventset, inherit;
} PAPI_inherit_option_t;

typedef struct {
	int def_cidx, eventset, granularity;
} PAPI_granularity_option_t;

typedef struct {
	int def_cidx, eventset, domain;
} PAPI_domain_option_t;

typedef struct {
	int eventset;
	unsigned long tid;
} PAPI_attach_option_t;

typedef struct {
	int eventset;
	unsigned int cpu_num;
} PAPI_cpu_option_t;

typedef struct {
	int eventset, ns, flags;
} PAPI_multiplex_option_t;

typedef struct {
	int itimer_num, itimer_sig, ns, flags;
} PAPI_itimer_option_t;

typedef struct {
	int eventset;
	vptr_t start, end;
	int start_off, end_off;
} PAPI_addr_range_option_t;

typedef union {
	PAPI_preload_info_t preload;
	PAPI_debug_option_t debug;
	PAPI_inherit_option_t inherit;
	PAPI_granularity_option_t granularity, defgranularity;
	PAPI_domain_option_t domain, defdomain;
	PAPI_attach_option_t attach;
	PAPI_cpu_option_t cpu;
	PAPI_multiplex_option_t multiplex;
	PAPI_itimer_option_t itimer;
	PAPI_hw_info_t *hw_info;
	PAPI_shlib_info_t *shlib_info;
	PAPI_exe_info_t *exe_info;
	PAPI_component_info_t *cmp_info;
	PAPI_addr_range_option_t addr;
	char *events_file;
} PAPI_option_t;

#endif /* UPMC_COMPAT_PAPI_OPTIONS_H */
