/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The module's generic netlink family. */
#ifndef UPMC_NETLINK_FAMILY_H
#define UPMC_NETLINK_FAMILY_H

#include <netlink/genl/ctrl.h>
#include <netlink/genl/genl.h>

#include <upmc/monitor.h>

#define UPMC_EVENT_NAME_SIZE 128
#define UPMC_COMMAND_SIZE 16

struct upmc_named_event {
	uint64_t config;
	uint32_t flags;
	char name[UPMC_EVENT_NAME_SIZE];
};

/*
 * A set's description, and all that it points to. It starts zeroed, and may be filled many times.
 */
struct upmc_set_record {
	struct upmc_set_info info;
	char command[UPMC_COMMAND_SIZE];
	const char *events[UPMC_MAX_EVENTS];
	uint32_t counters[UPMC_MAX_EVENTS];
	struct upmc_named_event named[UPMC_MAX_EVENTS];
};

/* family.c */
/* Gives a socket for the caller to free, and the family's number. */
int upmc_netlink_connect(struct nl_sock **socket, int *family);
/* Turns a negative error of libnl's into an errno with its message. */
int upmc_fail_netlink(int err);

/* names.c */
void upmc_name_event(struct upmc_named_event *event, uint64_t config, uint32_t flags);

/* record.c */
int upmc_set_record_parse(struct upmc_set_record *record, struct nlmsghdr *message);

#endif /* UPMC_NETLINK_FAMILY_H */
