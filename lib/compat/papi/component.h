/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* PAPI's only component here: the CPU. */
#ifndef UPMC_COMPAT_PAPI_COMPONENT_H
#define UPMC_COMPAT_PAPI_COMPONENT_H

#include <papi.h>

/* As in PAPI, the last of these is accepted and changes no count. */
#define PAPI_AVAILABLE_DOMAINS (PAPI_DOM_USER | PAPI_DOM_KERNEL | PAPI_DOM_SUPERVISOR)

PAPI_component_info_t *upmc_papi_component(void);
void upmc_papi_set_default_domain(int domain);

#endif /* UPMC_COMPAT_PAPI_COMPONENT_H */
