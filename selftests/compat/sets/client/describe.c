// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Prints what PAPI says of "layouts", the "machine", the "program", its "component" or "events". */
#include <errno.h>
#include <stddef.h>
#include <string.h>

#include "show.h"
#include "watch.h"

#define SHOW_PLACE(type, member) \
	printf(#type "." #member ": %zu %zu\n", offsetof(type, member), sizeof(((type *)0)->member))

static void layouts(void)
{
	PAPI_component_info_t flags = { .fast_counter_read = 1, .cntr_umasks = 1, .inherit = 1 };
	const unsigned char *bytes = (const unsigned char *)(flags.reserved + 8);

	SHOW(sizeof(PAPI_hw_info_t));
	SHOW_PLACE(PAPI_hw_info_t, model_string);
	SHOW_PLACE(PAPI_hw_info_t, cpu_min_mhz);
	SHOW_PLACE(PAPI_hw_info_t, mem_hierarchy.level[1].tlb[1].page_size);
	SHOW_PLACE(PAPI_hw_info_t, mem_hierarchy.level[2].cache[1].num_lines);
	SHOW_PLACE(PAPI_hw_info_t, clock_mhz);
	SHOW(sizeof(PAPI_exe_info_t));
	SHOW_PLACE(PAPI_exe_info_t, address_info.bss_start);
	SHOW(sizeof(PAPI_component_info_t));
	SHOW_PLACE(PAPI_component_info_t, disabled_reason);
	SHOW_PLACE(PAPI_component_info_t, num_native_events);
	SHOW_PLACE(PAPI_component_info_t, default_granularity);
	SHOW_PLACE(PAPI_component_info_t, pmu_names);
	SHOW(bytes[0] | bytes[1] << 8);
	SHOW(sizeof(PAPI_option_t));
	SHOW_PLACE(PAPI_option_t, preload.lib_dir_sep);
	SHOW_PLACE(PAPI_option_t, debug.handler);
	SHOW_PLACE(PAPI_option_t, inherit.inherit);
	SHOW_PLACE(PAPI_option_t, domain.eventset);
	SHOW_PLACE(PAPI_option_t, granularity.granularity);
	SHOW_PLACE(PAPI_option_t, attach.tid);
	SHOW_PLACE(PAPI_option_t, multiplex.flags);
	SHOW_PLACE(PAPI_option_t, itimer.ns);
	SHOW_PLACE(PAPI_option_t, addr.end_off);
	SHOW_PLACE(PAPI_sprofil_t, pr_scale);
	SHOW(IS_PRESET(PAPI_TOT_INS) + 2 * IS_NATIVE(PAPI_TOT_INS) +
	     4 * IS_USER_DEFINED(PAPI_NULL));
}

static void show_caches(const PAPI_mh_level_t *level)
{
	for (int type = PAPI_MH_TYPE_INST; type <= PAPI_MH_TYPE_UNIFIED; type++) {
		for (int i = 0; i < PAPI_MH_MAX_LEVELS; i++) {
			const PAPI_mh_cache_info_t *cache = &level->cache[i];

			if (PAPI_MH_CACHE_TYPE(cache->type) == type)
				printf("cache of type %d: %d bytes, %d lines of %d, %d ways\n",
				       type, cache->size, cache->num_lines, cache->line_size,
				       cache->associativity);
		}
	}
}

static void machine(void)
{
	const PAPI_hw_info_t *info = PAPI_get_hardware_info();
	PAPI_option_t option;

	SHOW(info->ncpu);
	SHOW(info->threads);
	SHOW(info->cores);
	SHOW(info->sockets);
	SHOW(info->nnodes);
	SHOW(info->totalcpus);
	SHOW(info->vendor);
	SHOW_TEXT(info->vendor_string);
	SHOW(info->model);
	SHOW(info->revision);
	SHOW(info->cpuid_family);
	SHOW(info->cpuid_model);
	SHOW(info->cpuid_stepping);
	SHOW(PAPI_get_opt(PAPI_MAX_CPUS, NULL));
	SHOW(PAPI_get_opt(PAPI_CLOCKRATE, NULL) == info->cpu_max_mhz);
	SHOW(PAPI_get_opt(PAPI_HWINFO, &option));
	SHOW(option.hw_info == info);
	/* On Arm, PAPI has libpfm4's name for the core, takes BogoMIPS for MHz, and sees no hypervisor. */
	if (!ON_X86)
		return;
	SHOW_TEXT(info->model_string);
	SHOW(info->cpu_max_mhz);
	SHOW(info->cpu_min_mhz);
	SHOW(info->virtualized);
	SHOW_TEXT(info->virtual_vendor_string);
	SHOW(info->mem_hierarchy.levels);
	/* The emulated CPUs give PAPI and Linux different answers for Intel's L2, and AMD's L1. */
	if (info->vendor == PAPI_VENDOR_INTEL)
		show_caches(&info->mem_hierarchy.level[0]);
	else
		show_caches(&info->mem_hierarchy.level[1]);
	show_caches(&info->mem_hierarchy.level[2]);
}

static bool is_within(const void *address, const void *start, const void *end)
{
	return address >= start && address < end;
}

static void program(void)
{
	static volatile int data = 1;
	static volatile char zeros[1 << 16];
	const PAPI_exe_info_t *info = PAPI_get_executable_info();
	const PAPI_address_map_t *map = &info->address_info;
	PAPI_option_t option;

	SHOW(!strcmp(info->fullname, realpath(program_invocation_name, NULL)));
	SHOW(!strcmp(map->name, program_invocation_short_name));
	SHOW(is_within(program, map->text_start, map->text_end));
	SHOW(is_within((int *)&data, map->text_start, map->text_end));
	SHOW(is_within((int *)&data, map->data_start, map->data_end));
	SHOW(is_within((char *)&zeros[1 << 15], map->data_start, map->data_end));
	SHOW(is_within((char *)&zeros[1 << 15], map->bss_start, map->bss_end));
	SHOW(PAPI_get_opt(PAPI_EXEINFO, &option));
	SHOW(option.exe_info == info);
	SHOW(PAPI_get_opt(PAPI_PRELOAD, &option));
	printf("%s%c%s%c\n", option.preload.lib_preload_env, option.preload.lib_preload_sep,
	       option.preload.lib_dir_env, option.preload.lib_dir_sep);
}

static void component(void)
{
	const PAPI_component_info_t *info = PAPI_get_component_info(0);
	int code = 0, set = PAPI_NULL;
	PAPI_option_t option;

	SHOW(PAPI_num_components() >= 1);
	SHOW(!PAPI_get_component_info(PAPI_num_components()));
	SHOW(!PAPI_get_component_info(-1));
	SHOW_TEXT(info->name);
	SHOW_TEXT(info->short_name);
	SHOW(info->disabled);
	SHOW(info->CmpIdx);
	SHOW(info->num_cntrs == PAPI_num_hwctrs() && info->num_cntrs >= 4);
	SHOW(info->num_mpx_cntrs >= info->num_cntrs);
	SHOW(info->num_preset_events >= 2 && info->num_native_events > 50);
	SHOW(info->default_domain);
	SHOW(info->available_domains);
	SHOW(info->default_granularity);
	SHOW(info->cntr_umasks);
	SHOW(info->inherit);
	SHOW(PAPI_get_component_index("perf_event"));
	SHOW(PAPI_get_component_index("nothing"));
	SHOW(PAPI_get_event_component(PAPI_TOT_INS));
	must(PAPI_event_name_to_code("perf::CYCLES", &code));
	SHOW(PAPI_get_event_component(code));
	SHOW(PAPI_get_event_component(PAPI_NATIVE_MASK | 99999));
	SHOW(PAPI_get_eventset_component(NO_SET));
	must(PAPI_create_eventset(&set));
	SHOW(PAPI_get_eventset_component(set));
	SHOW(PAPI_assign_eventset_component(set, 99));
	SHOW(PAPI_assign_eventset_component(set, 0));
	SHOW(PAPI_assign_eventset_component(set, 0));
	SHOW(PAPI_get_eventset_component(set));
	SHOW(PAPI_get_cmp_opt(PAPI_COMPONENTINFO, &option, 0));
	SHOW(option.cmp_info == info);
	SHOW(PAPI_get_cmp_opt(PAPI_COMPONENTINFO, NULL, 0));
	SHOW(PAPI_get_cmp_opt(PAPI_MAX_HWCTRS, NULL, 0) == info->num_cntrs);
	SHOW(PAPI_get_cmp_opt(PAPI_MAX_MPX_CTRS, NULL, 0) == info->num_mpx_cntrs);
	SHOW(PAPI_get_cmp_opt(PAPI_DEFDOM, NULL, 0));
	SHOW(PAPI_get_cmp_opt(PAPI_DEFGRN, NULL, 0));
	SHOW(PAPI_get_cmp_opt(PAPI_DEFDOM, NULL, 99));
	SHOW(PAPI_get_cmp_opt(PAPI_HWINFO, &option, 0));
}

static void walk_presets(void)
{
	int code = PAPI_TOT_CYC, nr = 1, status;

	SHOW(PAPI_enum_event(&code, PAPI_ENUM_FIRST));
	SHOW(code);
	while (!(status = PAPI_enum_event(&code, PAPI_ENUM_EVENTS)))
		nr++;
	printf("%d presets, up to %d, and then %d\n", nr, code, status);
	code = PAPI_PRESET_MASK;
	while (!(status = PAPI_enum_cmp_event(&code, PAPI_PRESET_ENUM_AVAIL, 0))) {
		PAPI_event_info_t info;

		must(PAPI_get_event_info(code, &info));
		if (!info.count || code == PAPI_TOT_INS || code == PAPI_TOT_CYC)
			printf("%s has %u events\n", info.symbol, info.count);
	}
	SHOW(status);
	SHOW(PAPI_enum_cmp_event(&code, PAPI_ENUM_FIRST, 99));
	code = PAPI_NULL;
	SHOW(PAPI_enum_event(&code, PAPI_ENUM_FIRST));
}

/* Returns false for PAPI's other tables, and for the modifiers that follow an event's masks there. */
static bool show_native(int code)
{
	PAPI_event_info_t info;

	if (PAPI_get_event_info(code, &info) || strstr(info.symbol, "::") ||
	    strchr(info.symbol, '='))
		return false;
	printf("native %s: %.200s\n", info.symbol, info.long_descr);
	return true;
}

static void events(void)
{
	int code = PAPI_NATIVE_MASK, status;

	walk_presets();
	status = PAPI_enum_cmp_event(&code, PAPI_ENUM_FIRST, 0);
	for (; !status; status = PAPI_enum_cmp_event(&code, PAPI_ENUM_EVENTS, 0)) {
		int masked = code;

		while (show_native(masked))
			if (PAPI_enum_event(&masked, PAPI_NTV_ENUM_UMASKS))
				break;
	}
	SHOW(status);
	SHOW(PAPI_enum_event(&code, PAPI_NTV_ENUM_UMASK_COMBOS));
}

int main(int argc, char **argv)
{
	SHOW(!PAPI_get_hardware_info());
	SHOW(!PAPI_get_executable_info());
	PAPI_library_init(PAPI_VER_CURRENT);
	if (!strcmp(argv[1], "layouts"))
		layouts();
	else if (!strcmp(argv[1], "machine"))
		machine();
	else if (!strcmp(argv[1], "program"))
		program();
	else if (!strcmp(argv[1], "component"))
		component();
	else
		events();
	return 0;
}
