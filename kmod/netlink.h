/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The generic netlink family. */
#ifndef UPMC_NETLINK_H
#define UPMC_NETLINK_H

#include "set.h"

int upmc_netlink_init(void);
void upmc_netlink_exit(void);
bool upmc_netlink_has_listeners(void);
void upmc_netlink_set(const struct upmc_set *set, enum upmc_genl_cmd cmd);
void upmc_netlink_cpu(unsigned int cpu, enum upmc_genl_cmd cmd);

#endif /* UPMC_NETLINK_H */
