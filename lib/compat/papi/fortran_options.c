// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* PAPI's Fortran subroutines for options and descriptions, which take C's structures apart. */
#include <stdint.h>

#include <papi.h>

#include "papi/fortran.h"
#include "papi/status.h"

static int get_domain(int handle, int *domain, int option)
{
	PAPI_option_t value = { .domain.eventset = handle };
	int status;

	if (option == PAPI_DEFDOM) {
		*domain = PAPI_get_opt(option, NULL);
		return PAPI_OK;
	}
	if (option != PAPI_DOMAIN)
		return upmc_papi_fail(PAPI_EINVAL);
	status = PAPI_get_opt(option, &value);
	if (!status)
		*domain = value.domain.domain;
	return status;
}

static int get_granularity(int handle, int *granularity, int option)
{
	PAPI_option_t value = { .granularity.eventset = handle };
	int status;

	if (option == PAPI_DEFGRN) {
		*granularity = PAPI_get_opt(option, NULL);
		return PAPI_OK;
	}
	if (option != PAPI_GRANUL)
		return upmc_papi_fail(PAPI_EINVAL);
	status = PAPI_get_opt(option, &value);
	if (!status)
		*granularity = value.granularity.granularity;
	return status;
}

static int set_event_domain(int handle, int domain)
{
	PAPI_option_t value = { .domain = { .eventset = handle, .domain = domain } };

	return PAPI_set_opt(PAPI_DOMAIN, &value);
}

static int get_preload(char *variable, int size)
{
	PAPI_option_t value;
	int status = PAPI_get_opt(PAPI_PRELOAD, &value);

	if (!status)
		papi_put_fortran(variable, size, value.preload.lib_preload_env);
	return status;
}

SUBROUTINE(set_debug, SET_DEBUG, *check = PAPI_set_debug(*level), const int *level, int *check);
SUBROUTINE(set_domain, SET_DOMAIN, *check = PAPI_set_domain(*domain), const int *domain,
	   int *check);
SUBROUTINE(set_cmp_domain, SET_CMP_DOMAIN, *check = PAPI_set_cmp_domain(*domain, *component),
	   const int *domain, const int *component, int *check);
SUBROUTINE(set_event_domain, SET_EVENT_DOMAIN, *check = set_event_domain(*handle, *domain),
	   const int *handle, const int *domain, int *check);
SUBROUTINE(get_domain, GET_DOMAIN, *check = get_domain(*handle, domain, *option), const int *handle,
	   int *domain, const int *option, int *check);
SUBROUTINE(set_granularity, SET_GRANULARITY, *check = PAPI_set_granularity(*granularity),
	   const int *granularity, int *check);
SUBROUTINE(set_cmp_granularity, SET_CMP_GRANULARITY,
	   *check = PAPI_set_cmp_granularity(*granularity, *component), const int *granularity,
	   const int *component, int *check);
SUBROUTINE(get_granularity, GET_GRANULARITY,
	   *check = get_granularity(*handle, granularity, *option), const int *handle,
	   int *granularity, const int *option, int *check);
SUBROUTINE(multiplex_init, MULTIPLEX_INIT, *check = PAPI_multiplex_init(), int *check);
SUBROUTINE(set_multiplex, SET_MULTIPLEX, *check = PAPI_set_multiplex(*handle), const int *handle,
	   int *check);
SUBROUTINE(get_multiplex, GET_MULTIPLEX, *check = PAPI_get_multiplex(*handle), const int *handle,
	   int *check);
SUBROUTINE(get_clockrate, GET_CLOCKRATE, *mhz = PAPI_get_opt(PAPI_CLOCKRATE, NULL), int *mhz);
SUBROUTINE(get_preload, GET_PRELOAD, *check = get_preload(variable, size), char *variable,
	   int *check, int size);

/* Before PAPI is initialised, it gives zeros. */
static void get_hardware_info(int *ncpu, int *nnodes, int *totalcpus, int *vendor,
			      char *vendor_name, int *model, char *model_name, float *revision,
			      float *mhz, int vendor_size, int model_size)
{
	static const PAPI_hw_info_t unknown;
	const PAPI_hw_info_t *info = PAPI_get_hardware_info() ?: &unknown;

	*ncpu = info->ncpu;
	*nnodes = info->nnodes;
	*totalcpus = info->totalcpus;
	*vendor = info->vendor;
	*model = info->model;
	*revision = info->revision;
	*mhz = info->mhz;
	papi_put_fortran(vendor_name, vendor_size, info->vendor_string);
	papi_put_fortran(model_name, model_size, info->model_string);
}
SPELLINGS(get_hardware_info, GET_HARDWARE_INFO, get_hardware_info);

static void get_exe_info(char *path, char *name, long long *text_start, long long *text_end,
			 long long *data_start, long long *data_end, long long *bss_start,
			 long long *bss_end, int *check, int path_size, int name_size)
{
	const PAPI_address_map_t *map;
	PAPI_option_t value;

	*check = PAPI_get_opt(PAPI_EXEINFO, &value);
	if (*check)
		return;
	map = &value.exe_info->address_info;
	papi_put_fortran(path, path_size, value.exe_info->fullname);
	papi_put_fortran(name, name_size, map->name);
	*text_start = (intptr_t)map->text_start;
	*text_end = (intptr_t)map->text_end;
	*data_start = (intptr_t)map->data_start;
	*data_end = (intptr_t)map->data_end;
	*bss_start = (intptr_t)map->bss_start;
	*bss_end = (intptr_t)map->bss_end;
}
SPELLINGS(get_exe_info, GET_EXE_INFO, get_exe_info);

static void get_event_info(const int *code, char *symbol, char *long_text, char *short_text,
			   int *count, char *note, const int *unused_flags, int *check,
			   int symbol_size, int long_size, int short_size, int note_size)
{
	PAPI_event_info_t info;

	*check = PAPI_get_event_info(*code, &info);
	if (*check)
		return;
	*count = (int)info.count;
	papi_put_fortran(symbol, symbol_size, info.symbol);
	papi_put_fortran(long_text, long_size, info.long_descr);
	papi_put_fortran(short_text, short_size, info.short_descr);
	papi_put_fortran(note, note_size, info.note);
}
SPELLINGS(get_event_info, GET_EVENT_INFO, get_event_info);
