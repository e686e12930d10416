/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * The structures in which PAPI describes events, the machine, the program and a component. Their
 * layouts are PAPI's. What upmc cannot know is 0.
 */
#ifndef UPMC_COMPAT_PAPI_INFO_H
#define UPMC_COMPAT_PAPI_INFO_H

#include "fpapi.h"

#define PAPI_2MAX_STR_LEN 256
#define PAPI_MAX_INFO_TERMS 12

/* The values of @data_type. All of upmc's counts have the first. */
enum {
	PAPI_DATATYPE_INT64,
	PAPI_DATATYPE_UINT64,
	PAPI_DATATYPE_FP64,
	PAPI_DATATYPE_BIT64
};

/* @count is the number of events behind a preset, and 0 if this CPU lacks it. */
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

#define PAPI_VENDOR_UNKNOWN 0
#define PAPI_VENDOR_INTEL 1
#define PAPI_VENDOR_AMD 2
#define PAPI_VENDOR_IBM 3
#define PAPI_VENDOR_CRAY 4
#define PAPI_VENDOR_SUN 5
#define PAPI_VENDOR_FREESCALE 6
#define PAPI_VENDOR_ARM 7
#define PAPI_VENDOR_MIPS 8
#define PAPI_VENDOR_ARM_ARM 0x41
#define PAPI_VENDOR_ARM_BROADCOM 0x42
#define PAPI_VENDOR_ARM_CAVIUM 0x43
#define PAPI_VENDOR_ARM_FUJITSU 0x46
#define PAPI_VENDOR_ARM_HISILICON 0x48
#define PAPI_VENDOR_ARM_APM 0x50
#define PAPI_VENDOR_ARM_QUALCOMM 0x51

/* The fields of a cache's @type. */
#define PAPI_MH_CACHE_TYPE(type) ((type)&0xf)
#define PAPI_MH_TYPE_EMPTY 0x0
#define PAPI_MH_TYPE_INST 0x1
#define PAPI_MH_TYPE_DATA 0x2
#define PAPI_MH_TYPE_UNIFIED 0x3
#define PAPI_MH_TYPE_VECTOR 0x4
#define PAPI_MH_TYPE_TRACE 0x8
#define PAPI_MH_CACHE_WRITE_POLICY(type) ((type)&0xf0)
#define PAPI_MH_TYPE_WT 0x00
#define PAPI_MH_TYPE_WB 0x10
#define PAPI_MH_CACHE_REPLACEMENT_POLICY(type) ((type)&0xf00)
#define PAPI_MH_TYPE_UNKNOWN 0x000
#define PAPI_MH_TYPE_LRU 0x100
#define PAPI_MH_TYPE_PSEUDO_LRU 0x200
#define PAPI_MH_TYPE_FIFO 0x400
#define PAPI_MH_CACHE_ALLOCATION_POLICY(type) ((type)&0xf0000)
#define PAPI_MH_TYPE_RD_ALLOC 0x10000
#define PAPI_MH_TYPE_WR_ALLOC 0x20000
#define PAPI_MH_TYPE_RW_ALLOC 0x40000

#define PAPI_MH_MAX_LEVELS 6 /* despite its name, the caches or TLBs of one level */
#define PAPI_MAX_MEM_HIERARCHY_LEVELS 4

typedef struct {
	int type, num_entries, page_size, associativity;
} PAPI_mh_tlb_info_t;

/* The sizes are in bytes. */
typedef struct {
	int type, size, line_size, num_lines, associativity;
} PAPI_mh_cache_info_t;

typedef struct {
	PAPI_mh_tlb_info_t tlb[PAPI_MH_MAX_LEVELS];
	PAPI_mh_cache_info_t cache[PAPI_MH_MAX_LEVELS];
} PAPI_mh_level_t;

typedef struct {
	int levels;
	PAPI_mh_level_t level[PAPI_MAX_MEM_HIERARCHY_LEVELS];
} PAPI_mh_info_t;

/* The model, the clock and the caches are those of the first CPU. */
typedef struct _papi_hw_info {
	int ncpu; /* of one NUMA node */
	int threads; /* of one core */
	int cores; /* of one socket */
	int sockets, nnodes, totalcpus;
	int vendor;
	char vendor_string[PAPI_MAX_STR_LEN];
	int model;
	char model_string[PAPI_MAX_STR_LEN];
	float revision;
	int cpuid_family, cpuid_model, cpuid_stepping;
	int cpu_max_mhz, cpu_min_mhz;
	PAPI_mh_info_t mem_hierarchy;
	int virtualized;
	char virtual_vendor_string[PAPI_MAX_STR_LEN];
	char virtual_vendor_version[PAPI_MAX_STR_LEN];
	float mhz; /* the older names of @cpu_max_mhz */
	int clock_mhz;
	int reserved[8];
} PAPI_hw_info_t;

typedef void *vptr_t;

typedef struct {
	char name[PAPI_HUGE_STR_LEN];
	vptr_t text_start, text_end, data_start, data_end, bss_start, bss_end;
} PAPI_address_map_t;

typedef struct {
	char fullname[PAPI_HUGE_STR_LEN];
	PAPI_address_map_t address_info;
} PAPI_exe_info_t;

typedef struct {
	PAPI_address_map_t *map;
	int count;
} PAPI_shlib_info_t;

#define PAPI_PMU_MAX 80

typedef struct _papi_component_option {
	char name[PAPI_MAX_STR_LEN];
	char short_name[PAPI_MIN_STR_LEN];
	char description[PAPI_MAX_STR_LEN];
	char version[PAPI_MIN_STR_LEN];
	char support_version[PAPI_MIN_STR_LEN];
	char kernel_version[PAPI_MIN_STR_LEN];
	char disabled_reason[PAPI_HUGE_STR_LEN];
	int disabled, initialized, CmpIdx;
	int num_cntrs, num_mpx_cntrs, num_preset_events, num_native_events;
	int default_domain, available_domains, default_granularity, available_granularities;
	int hardware_intr_sig, component_type;
	char *pmu_names[PAPI_PMU_MAX];
	int reserved[8];
	unsigned int hardware_intr : 1, precise_intr : 1, posix1b_timers : 1;
	unsigned int kernel_profile : 1, kernel_multiplex : 1;
	unsigned int fast_counter_read : 1, fast_real_timer : 1, fast_virtual_timer : 1;
	unsigned int attach : 1, attach_must_ptrace : 1, cntr_umasks : 1, cpu : 1, inherit : 1;
	unsigned int reserved_bits : 19;
} PAPI_component_info_t;

#endif /* UPMC_COMPAT_PAPI_INFO_H */
