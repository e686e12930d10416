// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Lists the open sets. */
#include <errno.h>

#include "netlink/family.h"
#include "base/error.h"

struct listing {
	upmc_set_fn visit;
	void *arg;
	int result; /* an error, or what @visit returned to end the list */
	struct upmc_set_record record;
};

static int take_set(struct nl_msg *message, void *arg)
{
	struct listing *listing = arg;

	/* After an early end the rest is still read, because libnl would wait for it. */
	if (listing->result)
		return NL_OK;
	listing->result = upmc_set_record_parse(&listing->record, nlmsg_hdr(message));
	if (listing->result)
		return NL_OK;
	listing->result = listing->visit(&listing->record.info, listing->arg);
	return NL_OK;
}

int upmc_list_sets(upmc_set_fn visit, void *arg)
{
	struct listing listing = { .visit = visit, .arg = arg };
	struct nl_sock *socket;
	int err, family;

	err = upmc_netlink_connect(&socket, &family);
	if (err)
		return err;
	nl_socket_modify_cb(socket, NL_CB_VALID, NL_CB_CUSTOM, take_set, &listing);
	err = genl_send_simple(socket, family, UPMC_CMD_LIST, UPMC_GENL_VERSION, NLM_F_DUMP);
	if (err >= 0)
		err = nl_recvmsgs_default(socket);
	nl_socket_free(socket);

	if (err == -NLE_PERM)
		return upmc_fail(
			-EPERM,
			"listing the open sets needs CAP_PERFMON; run as root or grant that capability");
	if (err < 0)
		return upmc_fail_netlink(err);
	return listing.result;
}
