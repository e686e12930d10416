// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* PAPI's options: reading them. */
#include "papi/component.h"
#include "papi/hardware.h"
#include "papi/set.h"
#include "papi/state.h"
#include "papi/status.h"

static int handle_in(int option, const PAPI_option_t *value)
{
	switch (option) {
	case PAPI_DOMAIN:
		return value->domain.eventset;
	case PAPI_GRANUL:
		return value->granularity.eventset;
	case PAPI_INHERIT:
		return value->inherit.eventset;
	case PAPI_MULTIPLEX:
		return value->multiplex.eventset;
	default:
		return value->attach.eventset;
	}
}

/* For the options that are true or false, the result is that. */
static int get_of_set(int option, PAPI_option_t *value)
{
	const struct papi_set *set = papi_set_at(handle_in(option, value));

	if (!set)
		return upmc_papi_fail(PAPI_ENOEVST);
	switch (option) {
	case PAPI_DOMAIN:
		value->domain.domain = set->group.domain;
		return PAPI_OK;
	case PAPI_GRANUL:
		value->granularity.granularity = papi_set_is_assigned(set) ? PAPI_GRN_THR : 0;
		return PAPI_OK;
	case PAPI_INHERIT:
		value->inherit.inherit = set->group.inherits;
		return PAPI_OK;
	case PAPI_MULTIPLEX:
		value->multiplex.ns = 0;
		value->multiplex.flags = PAPI_MULTIPLEX_DEFAULT;
		return set->multiplexed;
	default:
		value->attach.tid = 0;
		return option == PAPI_DETACH;
	}
}

static int fill_in(int option, PAPI_option_t *value)
{
	switch (option) {
	case PAPI_DEBUG:
		value->debug = upmc_papi_debug;
		return PAPI_OK;
	case PAPI_HWINFO:
		value->hw_info = upmc_papi_hardware();
		return PAPI_OK;
	case PAPI_EXEINFO:
		value->exe_info = upmc_papi_executable();
		return PAPI_OK;
	case PAPI_PRELOAD:
		value->preload = (PAPI_preload_info_t){ "LD_PRELOAD", ' ', "LD_LIBRARY_PATH", ':' };
		return PAPI_OK;
	case PAPI_DOMAIN:
	case PAPI_GRANUL:
	case PAPI_INHERIT:
	case PAPI_MULTIPLEX:
	case PAPI_ATTACH:
	case PAPI_DETACH:
	case PAPI_CPU_ATTACH:
		return get_of_set(option, value);
	case PAPI_DEF_MPX_NS:
	case PAPI_DEF_ITIMER:
	case PAPI_DEF_ITIMER_NS:
		return upmc_papi_refuse(PAPI_NO_TIMER);
	default:
		return PAPI_get_cmp_opt(option, value, 0);
	}
}

int PAPI_get_opt(int option, PAPI_option_t *value)
{
	if (option == PAPI_LIB_VERSION)
		return PAPI_VERSION;
	if (option != PAPI_DEBUG && !upmc_papi_is_ready())
		return upmc_papi_fail(PAPI_ENOINIT);
	if (option == PAPI_CLOCKRATE)
		return upmc_papi_max_mhz();
	if (option == PAPI_MAX_CPUS)
		return upmc_papi_hardware()->ncpu;
	/* Of the rest, only some of the component's give their value as the result. */
	if (!value)
		return PAPI_get_cmp_opt(option, NULL, 0);
	return fill_in(option, value);
}

int PAPI_get_cmp_opt(int option, PAPI_option_t *value, int component)
{
	if (component)
		return upmc_papi_fail(PAPI_ECMP);
	if (option == PAPI_MAX_HWCTRS || option == PAPI_MAX_MPX_CTRS)
		return PAPI_num_hwctrs();
	if (option == PAPI_DEFDOM)
		return upmc_papi_default_domain;
	if (option == PAPI_DEFGRN)
		return PAPI_GRN_THR;
	if (option == PAPI_SHLIBINFO && value)
		return upmc_papi_refuse("upmc does not list the shared libraries");
	if (option != PAPI_COMPONENTINFO || !value)
		return upmc_papi_fail(PAPI_EINVAL);
	value->cmp_info = upmc_papi_component();
	return PAPI_OK;
}

int PAPI_get_multiplex(int handle)
{
	const struct papi_set *set = papi_set_at(handle);

	return set && set->multiplexed;
}

const PAPI_hw_info_t *PAPI_get_hardware_info(void)
{
	if (!upmc_papi_is_ready())
		return NULL;
	return upmc_papi_hardware();
}

const PAPI_exe_info_t *PAPI_get_executable_info(void)
{
	if (!upmc_papi_is_ready())
		return NULL;
	return upmc_papi_executable();
}
