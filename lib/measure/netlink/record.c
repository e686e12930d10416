// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Turns the module's message about a set into a description with named events. */
#include "netlink/family.h"

#define LAST_ATTR UPMC_ATTR_EVENT_COUNTER

/* Before 3.5, libnl takes no constant policy. */
static struct nla_policy policy[LAST_ATTR + 1] = {
	[UPMC_ATTR_ID] = { .type = NLA_U32 },
	[UPMC_ATTR_PID] = { .type = NLA_U32 },
	[UPMC_ATTR_UID] = { .type = NLA_U32 },
	[UPMC_ATTR_TID] = { .type = NLA_U32 },
	[UPMC_ATTR_CPU] = { .type = NLA_U32 },
	[UPMC_ATTR_COMM] = { .type = NLA_STRING },
	[UPMC_ATTR_STATE] = { .type = NLA_U32 },
	[UPMC_ATTR_LOSS] = { .type = NLA_U32 },
	[UPMC_ATTR_EVENT] = { .type = NLA_NESTED },
	[UPMC_ATTR_EVENT_CONFIG] = { .type = NLA_U64 },
	[UPMC_ATTR_EVENT_FLAGS] = { .type = NLA_U32 },
	[UPMC_ATTR_EVENT_COUNTER] = { .type = NLA_U32 },
};

/* An absent attribute reads as -1. */
static uint32_t number(const struct nlattr *attr)
{
	return attr ? nla_get_u32(attr) : UINT32_MAX;
}

/* Returns 0 or an error of libnl's. */
static int add_event(struct upmc_set_record *record, struct nlattr *event)
{
	struct nlattr *attrs[LAST_ATTR + 1];
	unsigned int i = record->info.nr_events;
	int err;

	err = nla_parse_nested(attrs, LAST_ATTR, event, policy);
	if (err)
		return err;
	if (i == UPMC_MAX_EVENTS || !attrs[UPMC_ATTR_EVENT_CONFIG])
		return -NLE_RANGE;
	upmc_name_event(&record->named[i], nla_get_u64(attrs[UPMC_ATTR_EVENT_CONFIG]),
			number(attrs[UPMC_ATTR_EVENT_FLAGS]));
	record->events[i] = record->named[i].name;
	record->counters[i] = number(attrs[UPMC_ATTR_EVENT_COUNTER]);
	record->info.nr_events++;
	return 0;
}

int upmc_set_record_parse(struct upmc_set_record *record, struct nlmsghdr *message)
{
	struct nlattr *attrs[LAST_ATTR + 1], *attr;
	int left, err;

	err = nlmsg_parse(message, GENL_HDRLEN, attrs, LAST_ATTR, policy);
	if (err)
		return upmc_fail_netlink(err);
	if (!attrs[UPMC_ATTR_COMM])
		return upmc_fail_netlink(-NLE_MISSING_ATTR);

	nla_strlcpy(record->command, attrs[UPMC_ATTR_COMM], sizeof(record->command));
	record->info = (struct upmc_set_info){
		.size = sizeof(record->info),
		.id = number(attrs[UPMC_ATTR_ID]),
		.pid = number(attrs[UPMC_ATTR_PID]),
		.uid = number(attrs[UPMC_ATTR_UID]),
		.tid = number(attrs[UPMC_ATTR_TID]),
		.cpu = number(attrs[UPMC_ATTR_CPU]),
		.state = number(attrs[UPMC_ATTR_STATE]),
		.loss = number(attrs[UPMC_ATTR_LOSS]),
		.command = record->command,
		.events = record->events,
		.counters = record->counters,
	};
	attr = nlmsg_attrdata(message, GENL_HDRLEN);
	left = nlmsg_attrlen(message, GENL_HDRLEN);
	for (; nla_ok(attr, left); attr = nla_next(attr, &left)) {
		if (nla_type(attr) != UPMC_ATTR_EVENT)
			continue;
		err = add_event(record, attr);
		if (err)
			return upmc_fail_netlink(err);
	}
	return 0;
}
