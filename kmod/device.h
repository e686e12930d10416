/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* /dev/upmc. */
#ifndef UPMC_DEVICE_H
#define UPMC_DEVICE_H

int upmc_device_init(void);
void upmc_device_exit(void);

#endif /* UPMC_DEVICE_H */
