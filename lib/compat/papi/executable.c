// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* PAPI's description of the program. */
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "papi/hardware.h"
#include "result/program.h"

static PAPI_exe_info_t executable;

static void read_segments(PAPI_address_map_t *map)
{
	struct upmc_segments segments = upmc_program_segments();

	for (size_t i = 0; i < segments.nr; i++) {
		const segment_header *segment = &segments.items[i];
		char *start = (char *)(segments.base + segment->p_vaddr);

		if (segment->p_type != PT_LOAD)
			continue;
		if (segment->p_flags & PF_X) {
			map->text_start = start;
			map->text_end = start + segment->p_memsz;
		} else if (segment->p_flags & PF_W) {
			map->data_start = start;
			map->data_end = start + segment->p_filesz;
			map->bss_start = map->data_end;
			map->bss_end = start + segment->p_memsz;
		}
	}
}

static void describe(void)
{
	PAPI_address_map_t *map = &executable.address_info;

	if (readlink("/proc/self/exe", executable.fullname, sizeof(executable.fullname) - 1) > 0)
		snprintf(map->name, sizeof(map->name), "%s", basename(executable.fullname));
	read_segments(map);
}

PAPI_exe_info_t *upmc_papi_executable(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, describe);
	return &executable;
}
