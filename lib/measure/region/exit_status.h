/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The status that the process is ending with. */
#ifndef UPMC_REGION_EXIT_STATUS_H
#define UPMC_REGION_EXIT_STATUS_H

/* Has exit() and quick_exit() tell it, before they run what was registered earlier. */
int upmc_exit_status_watch(void);

/* Gives 0 also while the process goes on, and where the status cannot be known. */
int upmc_exit_status(void);

#endif /* UPMC_REGION_EXIT_STATUS_H */
