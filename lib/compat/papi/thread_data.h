/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* What PAPI offers a program's threads: locks, and a few pointers for each. */
#ifndef UPMC_COMPAT_PAPI_THREAD_DATA_H
#define UPMC_COMPAT_PAPI_THREAD_DATA_H

/* These set the pointers to NULL: those of the calling thread, and those of all. */
void upmc_papi_forget_thread_data(void);
void upmc_papi_forget_all_thread_data(void);

#endif /* UPMC_COMPAT_PAPI_THREAD_DATA_H */
