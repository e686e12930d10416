/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* PAPI's clocks. */
#ifndef UPMC_COMPAT_PAPI_CLOCKS_H
#define UPMC_COMPAT_PAPI_CLOCKS_H

/* How far PAPI_get_real_cyc() goes while the timestamp counter goes by one. */
double upmc_papi_cycles_per_tick(void);

#endif /* UPMC_COMPAT_PAPI_CLOCKS_H */
