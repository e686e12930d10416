/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Setting up the CPUs, and following them through hotplug and deep idle. */
#ifndef UPMC_HOTPLUG_H
#define UPMC_HOTPLUG_H

int upmc_hotplug_init(void);
void upmc_hotplug_exit(void);

#endif /* UPMC_HOTPLUG_H */
