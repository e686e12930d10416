// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* PAPI's description of the program. */
#include <link.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "papi/hardware.h"

static PAPI_exe_info_t executable;

/* The first object is the program, so this ends the walk. */
static int read_segments(struct dl_phdr_info *object, size_t size, void *arg)
{
	PAPI_address_map_t *map = arg;

	for (size_t i = 0; i < object->dlpi_phnum; i++) {
		const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
		char *start = (char *)(object->dlpi_addr + segment->p_vaddr);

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
	return 1;
}

static void describe(void)
{
	PAPI_address_map_t *map = &executable.address_info;

	if (readlink("/proc/self/exe", executable.fullname, sizeof(executable.fullname) - 1) > 0)
		snprintf(map->name, sizeof(map->name), "%s", basename(executable.fullname));
	dl_iterate_phdr(read_segments, map);
}

PAPI_exe_info_t *upmc_papi_executable(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, describe);
	return &executable;
}
