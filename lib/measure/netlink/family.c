// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Finds the module's generic netlink family. */
#include <errno.h>
#include <unistd.h>

#include "netlink/family.h"
#include "base/error.h"

int upmc_fail_netlink(int err)
{
	if (err == -NLE_NOMEM)
		return upmc_no_memory();
	if (err != -NLE_OBJ_NOTFOUND)
		return upmc_fail(-EIO, "cannot talk to the upmc module over netlink: %s",
				 nl_geterror(err));
	if (!access("/sys/module/upmc", F_OK))
		return upmc_fail(
			-ENODEV,
			"the upmc module answers in the initial network namespace only; run this outside the container");
	return upmc_fail(-ENODEV, "the upmc module is not loaded; run \"modprobe upmc\"");
}

int upmc_netlink_connect(struct nl_sock **socket, int *family)
{
	int err;

	*socket = nl_socket_alloc();
	if (!*socket)
		return upmc_no_memory();
	err = genl_connect(*socket);
	if (err)
		goto free_socket;
	*family = genl_ctrl_resolve(*socket, UPMC_GENL_NAME);
	if (*family < 0) {
		err = *family;
		goto free_socket;
	}
	return 0;

free_socket:
	nl_socket_free(*socket);
	*socket = NULL;
	return upmc_fail_netlink(err);
}
