// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Receives the module's multicasts. */
#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "netlink/family.h"
#include "base/error.h"

/* A queued notice takes about 2 KiB, so this outlasts a pause of 0.4 s at the fastest timer. */
#define QUEUE_BYTES (4 << 20)

struct upmc_monitor {
	struct nl_sock *socket;
	ino_t inode; /* the socket's, which tells whether its descriptor is still ours */
	int family;
	bool unloaded;
	struct upmc_notice notice;
	struct upmc_set_record record;
};

static int subscribe(struct nl_sock *socket)
{
	int bytes = QUEUE_BYTES, group, err;

	group = genl_ctrl_resolve_grp(socket, UPMC_GENL_NAME, UPMC_GENL_GROUP);
	if (group < 0)
		return upmc_fail_netlink(group);
	/* The netlink controller announces the module's unloading, in the group GENL_ID_CTRL. */
	err = nl_socket_add_memberships(socket, group, GENL_ID_CTRL, 0);
	if (err == -NLE_PERM)
		return upmc_fail(
			-EPERM,
			"monitoring the sets needs CAP_NET_ADMIN; run as root or grant that capability");
	if (err)
		return upmc_fail_netlink(err);
	err = nl_socket_set_nonblocking(socket);
	if (err)
		return upmc_fail_netlink(err);
	if (setsockopt(nl_socket_get_fd(socket), SOL_SOCKET, SO_RCVBUFFORCE, &bytes, sizeof(bytes)))
		return upmc_fail(-errno, "cannot enlarge the queue of notices: %m");
	return 0;
}

static ino_t inode_of(const struct nl_sock *socket)
{
	struct stat status;

	if (fstat(nl_socket_get_fd(socket), &status) || !S_ISSOCK(status.st_mode))
		return 0;
	return status.st_ino;
}

int upmc_monitor_open(struct upmc_monitor **monitor)
{
	struct upmc_monitor *opened;
	int err;

	*monitor = NULL;
	opened = calloc(1, sizeof(*opened));
	if (!opened)
		return upmc_no_memory();
	err = upmc_netlink_connect(&opened->socket, &opened->family);
	if (err)
		goto free_monitor;
	err = subscribe(opened->socket);
	if (err)
		goto free_socket;
	opened->inode = inode_of(opened->socket);
	*monitor = opened;
	return 0;

free_socket:
	nl_socket_free(opened->socket);
free_monitor:
	free(opened);
	return err;
}

void upmc_monitor_close(struct upmc_monitor *monitor)
{
	if (!monitor)
		return;
	/*
	 * Freeing the socket closes its descriptor, so it leaks if that is another file's by now.
	 */
	if (inode_of(monitor->socket) == monitor->inode)
		nl_socket_free(monitor->socket);
	free(monitor);
}

int upmc_monitor_fd(const struct upmc_monitor *monitor)
{
	return nl_socket_get_fd(monitor->socket);
}

static int cpu_of(struct nlmsghdr *message)
{
	struct nlattr *attr = nlmsg_find_attr(message, GENL_HDRLEN, UPMC_ATTR_CPU);

	return attr ? (int)nla_get_u32(attr) : -1;
}

static bool is_family_removal(const struct upmc_monitor *monitor, struct nlmsghdr *message)
{
	struct nlattr *id = nlmsg_find_attr(message, GENL_HDRLEN, CTRL_ATTR_FAMILY_ID);

	return genlmsg_hdr(message)->cmd == CTRL_CMD_DELFAMILY && id &&
	       nla_get_u16(id) == monitor->family;
}

/* Sets *@result only if the message makes a notice. */
static int decode(struct upmc_monitor *monitor, struct nlmsghdr *message,
		  const struct upmc_notice **result)
{
	struct upmc_notice *notice = &monitor->notice;
	int err;

	if (message->nlmsg_type == GENL_ID_CTRL)
		monitor->unloaded = is_family_removal(monitor, message);
	if (message->nlmsg_type != monitor->family)
		return 0;

	*notice = (struct upmc_notice){
		.size = sizeof(*notice),
		.what = genlmsg_hdr(message)->cmd,
		.cpu = -1,
	};
	switch (notice->what) {
	case UPMC_CMD_OPENED:
	case UPMC_CMD_CLOSED:
	case UPMC_CMD_LOST:
	case UPMC_CMD_COLLECTED:
		err = upmc_set_record_parse(&monitor->record, message);
		if (err)
			return err;
		notice->set = &monitor->record.info;
		break;
	case UPMC_CMD_CPU_ONLINE:
	case UPMC_CMD_CPU_OFFLINE:
		notice->cpu = cpu_of(message);
		break;
	default:
		return 0;
	}
	*result = notice;
	return 0;
}

int upmc_monitor_next(struct upmc_monitor *monitor, const struct upmc_notice **notice)
{
	*notice = NULL;
	if (inode_of(monitor->socket) != monitor->inode)
		return upmc_fail(-EBADF, "the program has closed the monitor's descriptor");
	while (!monitor->unloaded) {
		struct sockaddr_nl sender;
		unsigned char *datagram;
		int size, err = 0;

		/* Each multicast is a datagram of its own. */
		errno = 0;
		size = nl_recv(monitor->socket, &sender, &datagram, NULL);
		if (!size || size == -NLE_AGAIN)
			return 0;
		if (size < 0 && errno == ENOBUFS)
			return upmc_fail(
				-ENOBUFS,
				"notices came faster than they were taken, and some were dropped");
		if (size < 0)
			return upmc_fail_netlink(size);

		/* Only the kernel sends from port 0. */
		if (!sender.nl_pid)
			err = decode(monitor, (struct nlmsghdr *)datagram, notice);
		free(datagram);
		if (err)
			return err;
		if (*notice)
			return 1;
	}
	return upmc_fail(-ENODEV, "the upmc module was unloaded");
}
