/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* What PAPI offers a program's threads: locks, and a few pointers for each. */
#ifndef UPMC_COMPAT_PAPI_THREAD_DATA_H
#define UPMC_COMPAT_PAPI_THREAD_DATA_H

/* Sets the calling thread's pointers to NULL. */
void upmc_papi_forget_thread_data(void);

#endif /* UPMC_COMPAT_PAPI_THREAD_DATA_H */
