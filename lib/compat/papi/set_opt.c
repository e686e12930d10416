// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* PAPI's options: setting them. */
#include "papi/component.h"
#include "papi/set.h"
#include "papi/state.h"
#include "papi/status.h"

static int set_debug(const PAPI_debug_option_t *debug)
{
	if (debug->level < PAPI_QUIET || debug->level > PAPI_VERB_ESTOP)
		return upmc_papi_fail(PAPI_EINVAL);
	upmc_papi_debug = *debug;
	return PAPI_OK;
}

/* Gives the domain that a set would get, or 0 if that is not available or would count nothing. */
static int usable_domain(int domain)
{
	if (domain == PAPI_DOM_ALL)
		return PAPI_AVAILABLE_DOMAINS;
	if (domain & ~PAPI_AVAILABLE_DOMAINS || !(domain & (PAPI_DOM_USER | PAPI_DOM_KERNEL)))
		return 0;
	return domain;
}

static int set_default_domain(const PAPI_domain_option_t *option)
{
	if (option->domain < PAPI_DOM_MIN || option->domain > PAPI_DOM_MAX)
		return upmc_papi_fail(PAPI_EINVAL);
	if (option->def_cidx)
		return upmc_papi_fail(PAPI_ENOCMP);
	if (!usable_domain(option->domain))
		return upmc_papi_refuse("a domain is user mode, kernel mode or both");
	upmc_papi_set_default_domain(usable_domain(option->domain));
	return PAPI_OK;
}

static int set_domain(const PAPI_domain_option_t *option)
{
	const struct papi_set *set = papi_set_at(option->eventset);
	int status;

	if (!usable_domain(option->domain))
		return upmc_papi_fail(PAPI_EINVAL_DOM);
	status = upmc_papi_check_settable(set);
	if (status)
		return status;
	return upmc_papi_retarget(option->eventset, usable_domain(option->domain),
				  set->group.inherits);
}

static int set_inherit(const PAPI_inherit_option_t *option)
{
	const struct papi_set *set = papi_set_at(option->eventset);
	int status = upmc_papi_check_settable(set);

	if (status)
		return status;
	return upmc_papi_retarget(option->eventset, set->group.domain, option->inherit);
}

static int set_multiplex(const PAPI_multiplex_option_t *option)
{
	struct papi_set *set = papi_set_at(option->eventset);
	int status = upmc_papi_check_settable(set);

	if (status)
		return status;
	if (set->multiplexed || option->ns < 0)
		return upmc_papi_fail(PAPI_EINVAL);
	set->multiplexed = true;
	return PAPI_OK;
}

static int check_granularity(int granularity)
{
	if (granularity == PAPI_GRN_THR)
		return PAPI_OK;
	if (granularity == PAPI_GRN_SYS)
		return upmc_papi_refuse("an event set counts a thread; upmc's own sets count CPUs");
	return upmc_papi_fail(PAPI_EINVAL);
}

static int set_granularity(const PAPI_granularity_option_t *option)
{
	int component = PAPI_get_eventset_component(option->eventset);

	if (component < 0)
		return component;
	return check_granularity(option->granularity);
}

static int set_default_granularity(const PAPI_granularity_option_t *option)
{
	if (option->def_cidx)
		return upmc_papi_fail(PAPI_ENOCMP);
	return check_granularity(option->granularity);
}

int PAPI_set_opt(int option, PAPI_option_t *value)
{
	if (option != PAPI_DEBUG && !upmc_papi_is_ready())
		return upmc_papi_fail(PAPI_ENOINIT);
	if (!value)
		return upmc_papi_fail(PAPI_EINVAL);
	switch (option) {
	case PAPI_DEBUG:
		return set_debug(&value->debug);
	case PAPI_DEFDOM:
		return set_default_domain(&value->defdomain);
	case PAPI_DOMAIN:
		return set_domain(&value->domain);
	case PAPI_DEFGRN:
		return set_default_granularity(&value->defgranularity);
	case PAPI_GRANUL:
		return set_granularity(&value->granularity);
	case PAPI_INHERIT:
		return set_inherit(&value->inherit);
	case PAPI_MULTIPLEX:
		return set_multiplex(&value->multiplex);
	case PAPI_ATTACH:
		return PAPI_attach(value->attach.eventset, value->attach.tid);
	case PAPI_DETACH:
		return PAPI_detach(value->attach.eventset);
	case PAPI_CPU_ATTACH:
		return set_granularity(&(PAPI_granularity_option_t){
			.eventset = value->cpu.eventset, .granularity = PAPI_GRN_SYS });
	case PAPI_DEF_MPX_NS:
	case PAPI_DEF_ITIMER:
	case PAPI_DEF_ITIMER_NS:
		return upmc_papi_refuse(PAPI_NO_TIMER);
	case PAPI_DATA_ADDRESS:
	case PAPI_INSTR_ADDRESS:
		return upmc_papi_refuse("the counters cannot be confined to a range of addresses");
	case PAPI_USER_EVENTS_FILE:
		return upmc_papi_refuse(
			"define presets in a file of metrics, named by UPMC_METRICS");
	default:
		return upmc_papi_fail(PAPI_EINVAL);
	}
}

int PAPI_set_debug(int level)
{
	return set_debug(&(PAPI_debug_option_t){ level, upmc_papi_debug.handler });
}

int PAPI_set_cmp_domain(int domain, int component)
{
	PAPI_option_t value = { .defdomain = { .def_cidx = component, .domain = domain } };

	return PAPI_set_opt(PAPI_DEFDOM, &value);
}

int PAPI_set_domain(int domain)
{
	return PAPI_set_cmp_domain(domain, 0);
}

int PAPI_set_cmp_granularity(int granularity, int component)
{
	PAPI_option_t value = { .defgranularity = { .def_cidx = component,
						    .granularity = granularity } };

	return PAPI_set_opt(PAPI_DEFGRN, &value);
}

int PAPI_set_granularity(int granularity)
{
	return PAPI_set_cmp_granularity(granularity, 0);
}

/* Libraries call it whether or not they will need it, and nothing here has to be set up. */
int PAPI_multiplex_init(void)
{
	return PAPI_OK;
}

int PAPI_set_multiplex(int handle)
{
	return set_multiplex(&(PAPI_multiplex_option_t){ .eventset = handle });
}
