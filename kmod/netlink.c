// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The generic netlink family: lists the open sets, and multicasts what happens to them. */
#include <linux/capability.h>
#include <linux/module.h>

#include "netlink.h"
#include "registry.h"

/* Holds the largest set: 32 events of about 40 bytes, and its description. */
#define MESSAGE_SIZE 2048

static struct genl_family family;

static int put_event(struct sk_buff *skb, const struct upmc_pmc *pmc)
{
	struct nlattr *nest;

	nest = nla_nest_start(skb, UPMC_ATTR_EVENT);
	if (!nest)
		return -EMSGSIZE;
	if (nla_put_u64_64bit(skb, UPMC_ATTR_EVENT_CONFIG, pmc->event.config, UPMC_ATTR_PAD) ||
	    nla_put_u32(skb, UPMC_ATTR_EVENT_FLAGS, pmc->event.flags) ||
	    nla_put_u32(skb, UPMC_ATTR_EVENT_COUNTER, pmc->index))
		return -EMSGSIZE;
	nla_nest_end(skb, nest);
	return 0;
}

static int put_target(struct sk_buff *skb, const struct upmc_set *set)
{
	if (set->cpu < 0)
		return nla_put_u32(skb, UPMC_ATTR_TID, set->tid);
	return nla_put_u32(skb, UPMC_ATTR_CPU, set->cpu);
}

static int put_set(struct sk_buff *skb, const struct upmc_set *set, enum upmc_genl_cmd cmd)
{
	const struct upmc_pmc *pmc;
	u32 loss;

	if (cmd == UPMC_CMD_LOST)
		loss = READ_ONCE(set->notify.loss);
	else
		loss = READ_ONCE(set->page->loss);

	if (nla_put_u32(skb, UPMC_ATTR_ID, set->id) || nla_put_u32(skb, UPMC_ATTR_PID, set->pid) ||
	    nla_put_u32(skb, UPMC_ATTR_UID, from_kuid(&init_user_ns, set->uid)) ||
	    nla_put_string(skb, UPMC_ATTR_COMM, set->comm) ||
	    nla_put_u32(skb, UPMC_ATTR_STATE, READ_ONCE(set->state)) ||
	    nla_put_u32(skb, UPMC_ATTR_LOSS, loss) || put_target(skb, set))
		return -EMSGSIZE;
	for_each_pmc(pmc, &set->hw)
		if (put_event(skb, pmc))
			return -EMSGSIZE;
	return 0;
}

/* Checks before the dump, because libnl overlooks an error that the dump puts in NLMSG_DONE. */
static int may_list(struct netlink_callback *cb)
{
	if (netlink_capable(cb->skb, CAP_PERFMON) || netlink_capable(cb->skb, CAP_SYS_ADMIN))
		return 0;
	return -EPERM;
}

static int list_sets(struct sk_buff *skb, struct netlink_callback *cb)
{
	struct upmc_set *set;
	unsigned long id;

	mutex_lock(&upmc_lock);
	xa_for_each_start(&upmc_sets, id, set, cb->args[0]) {
		void *header = genlmsg_put(skb, NETLINK_CB(cb->skb).portid, cb->nlh->nlmsg_seq,
					   &family, NLM_F_MULTI, UPMC_CMD_LIST);

		if (!header)
			break;
		if (put_set(skb, set, UPMC_CMD_LIST)) {
			genlmsg_cancel(skb, header);
			break;
		}
		genlmsg_end(skb, header);
		cb->args[0] = id + 1;
	}
	mutex_unlock(&upmc_lock);
	return skb->len;
}

bool upmc_netlink_has_listeners(void)
{
	return UPMC_GENL_NR_GROUPS && genl_has_listeners(&family, &init_net, 0);
}

/* Sends a message about @set, or about @cpu if @set is NULL. */
static void multicast(enum upmc_genl_cmd cmd, const struct upmc_set *set, unsigned int cpu)
{
	struct sk_buff *skb;
	void *header;
	int err;

	if (!upmc_netlink_has_listeners())
		return;

	skb = genlmsg_new(MESSAGE_SIZE, GFP_KERNEL);
	if (!skb)
		goto err_report;
	header = genlmsg_put(skb, 0, 0, &family, 0, cmd);
	if (!header)
		goto err_free;
	if (set)
		err = put_set(skb, set, cmd);
	else
		err = nla_put_u32(skb, UPMC_ATTR_CPU, cpu);
	if (err)
		goto err_free;
	genlmsg_end(skb, header);
	genlmsg_multicast(&family, skb, 0, 0, GFP_KERNEL);
	return;

err_free:
	nlmsg_free(skb);
err_report:
	/* The listeners must learn that they have missed something. */
	genl_set_err(&family, &init_net, 0, 0, -ENOBUFS);
}

void upmc_netlink_set(const struct upmc_set *set, enum upmc_genl_cmd cmd)
{
	multicast(cmd, set, 0);
}

void upmc_netlink_cpu(unsigned int cpu, enum upmc_genl_cmd cmd)
{
	/* Loading and unloading run the hotplug callbacks too. */
	if (THIS_MODULE->state == MODULE_STATE_LIVE)
		multicast(cmd, NULL, cpu);
}

static const struct genl_ops ops[] = {
	{ .cmd = UPMC_CMD_LIST, .start = may_list, .dumpit = list_sets },
};

static const struct genl_multicast_group groups[] = {
	{ .name = UPMC_GENL_GROUP, UPMC_GENL_ADMIN_ONLY },
};

static struct genl_family family = {
	.name = UPMC_GENL_NAME,
	.version = UPMC_GENL_VERSION,
	.module = THIS_MODULE,
	.parallel_ops = true,
	.ops = ops,
	.n_ops = ARRAY_SIZE(ops),
	.mcgrps = groups,
	.n_mcgrps = UPMC_GENL_NR_GROUPS,
};

int upmc_netlink_init(void)
{
	int err;

	err = genl_register_family(&family);
	if (err)
		pr_err("cannot register the netlink family: error %d\n", err);
	return err;
}

void upmc_netlink_exit(void)
{
	genl_unregister_family(&family);
}
