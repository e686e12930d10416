// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Sends the module's netlink family requests, most of them malformed, and listens to its group. */
#include <errno.h>
#include <linux/genetlink.h>
#include <netlink/genl/ctrl.h>
#include <netlink/genl/genl.h>
#include <sys/socket.h>

#include <upmc/abi.h>

#include "fuzz.h"

struct request {
	struct nlmsghdr header;
	struct genlmsghdr genl;
	uint32_t attributes[16];
};

static __thread struct nl_sock *sock;
static __thread int family, group;

static void connect_afresh(void)
{
	nl_socket_free(sock);
	sock = nl_socket_alloc();
	REQUIRE(sock && !genl_connect(sock), "no netlink socket");
	if (family)
		return;
	family = genl_ctrl_resolve(sock, UPMC_GENL_NAME);
	group = genl_ctrl_resolve_grp(sock, UPMC_GENL_NAME, UPMC_GENL_GROUP);
	REQUIRE(family > 0 && group > 0, "the module has no netlink family");
}

/* Takes all that has arrived, and returns the last error in it. */
static int drain(int fd)
{
	static __thread uint32_t buffer[2048];
	const struct nlmsghdr *message;
	int size, error = 0;

	while ((size = (int)recv(fd, buffer, sizeof(buffer), MSG_DONTWAIT)) > 0 ||
	       errno == ENOBUFS) {
		for (message = (void *)buffer; NLMSG_OK(message, size);
		     message = NLMSG_NEXT(message, size)) {
			if (message->nlmsg_type == NLMSG_ERROR || message->nlmsg_type == NLMSG_DONE)
				error = -*(const int *)NLMSG_DATA(message);
			else
				REQUIRE(privileged, "an ordinary user was told of a set");
		}
	}
	return error;
}

static int send_request(int fd)
{
	size_t i, size = NLMSG_LENGTH(GENL_HDRLEN);
	struct request request = {
		.header = { .nlmsg_type = family, .nlmsg_flags = NLM_F_REQUEST | NLM_F_DUMP },
		.genl = { UPMC_CMD_LIST, UPMC_GENL_VERSION },
	};

	if (one_in(3))
		request.header.nlmsg_flags = NLM_F_REQUEST | draw_bits();
	if (one_in(3))
		request.genl.cmd = draw(UPMC_CMD_CPU_OFFLINE + 2);
	if (one_in(4))
		spoil(&request.genl, sizeof(request.genl));
	if (one_in(2)) {
		/* Each word can pass for the header of an attribute. */
		for (i = 0; i < LENGTH(request.attributes); i++)
			request.attributes[i] = draw(16) << 16 | draw(24);
		spoil(request.attributes, sizeof(request.attributes));
		size = 1 + draw(sizeof(request));
	}
	/* Never shorter than what is sent: the rest would be a message to some other family. */
	request.header.nlmsg_len = size + (one_in(10) ? draw(1000) : 0);

	if (send(fd, &request, size, 0) < 0)
		return errno;
	/* A dump that is left unread meets the next request, or the socket's end. */
	return one_in(8) ? 0 : drain(fd);
}

static int change_membership(int fd)
{
	int option = one_in(4) ? NETLINK_ADD_MEMBERSHIP : NETLINK_DROP_MEMBERSHIP;

	if (setsockopt(fd, SOL_NETLINK, option, &group, sizeof(group)))
		return errno;
	REQUIRE(privileged || option == NETLINK_DROP_MEMBERSHIP,
		"an ordinary user joined the group");
	return 0;
}

void fuzz_netlink(void)
{
	static const int allowed[] = { EINVAL, EPERM, EOPNOTSUPP, EBUSY, ERANGE, ENOBUFS, 0 };
	int fd;

	if (!sock || one_in(100))
		connect_afresh();
	fd = nl_socket_get_fd(sock);
	record(BY_NETLINK, one_in(10) ? change_membership(fd) : send_request(fd), allowed,
	       "netlink");
}
