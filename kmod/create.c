// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The life of a set: checks a request, finds it a context and counters, and undoes that. */
#include <linux/capability.h>
#include <linux/cred.h>
#include <linux/random.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "assign.h"
#include "call.h"
#include "cpu.h"
#include "create.h"
#include "encode.h"
#include "netlink.h"
#include "registry.h"
#include "thread.h"

#define EVENT_MODES (UPMC_EVENT_USER | UPMC_EVENT_KERNEL)

/* Perf's permission checks do not apply to sets, so those here and in fetch_event() are all. */
static int check_request(struct upmc_abi_create *request)
{
	if (request->reserved)
		return -E2BIG;
	if (request->flags & ~UPMC_CREATE_CPU || !request->nr_events ||
	    request->event_size < offsetofend(struct upmc_abi_event, counters))
		return -EINVAL;
	if (request->nr_events > UPMC_MAX_EVENTS || request->event_size > PAGE_SIZE)
		return -E2BIG;
	if (request->events != (uintptr_t)request->events)
		return -EFAULT;
	if (!(request->flags & UPMC_CREATE_CPU))
		return request->cpu ? -EINVAL : 0;
	if (!perfmon_capable())
		return upmc_refuse(&request->refusal, UPMC_REFUSAL_PRIVILEGE);
	/* A CPU shows as online before the module knows its type. */
	if (request->cpu >= nr_cpu_ids || !cpu_possible(request->cpu) ||
	    !READ_ONCE(per_cpu(upmc_cpus, request->cpu).up))
		return upmc_refuse(&request->refusal, UPMC_REFUSAL_OFFLINE);
	return 0;
}

/* A hardened kernel looks the destination up in the heap, unless the size is a constant. */
static int copy_event(struct upmc_abi_event *event, const void __user *from, u32 size)
{
	if (size != sizeof(*event))
		return copy_struct_from_user(event, sizeof(*event), from, size);
	if (copy_from_user(event, from, sizeof(*event)))
		return -EFAULT;
	return 0;
}

static int fetch_event(struct upmc_abi_event *event, struct upmc_abi_create *request, u32 i)
{
	const u8 __user *events = u64_to_user_ptr(request->events);
	int err;

	request->culprit = i;
	err = copy_event(event, events + i * request->event_size, request->event_size);
	if (err)
		return err;
	if (event->flags & ~(EVENT_MODES | UPMC_EVENT_RAW) || !(event->flags & EVENT_MODES))
		return -EINVAL;
	if (!(event->flags & UPMC_EVENT_RAW) && event->config >= UPMC_NR_GENERIC)
		return -EINVAL;
	if (event->flags & UPMC_EVENT_KERNEL && !perfmon_capable())
		return upmc_refuse(&request->refusal, UPMC_REFUSAL_PRIVILEGE);
	return 0;
}

static int encode_events(struct upmc_set *set, struct upmc_abi_create *request)
{
	unsigned int i;
	int err;

	for (i = 0; i < set->hw.nr; i++) {
		err = fetch_event(&set->hw.pmcs[i].event, request, i);
		if (err)
			return err;
	}
	return upmc_encode_set(set, request);
}

/* A CPU's context is static. Only a thread's ends with its last set. */
static void retire_context(struct upmc_context *ctx)
{
	if (ctx->hw.task)
		upmc_thread_retire(ctx);
}

static int get_context(struct upmc_set *set, struct upmc_abi_create *request)
{
	struct upmc_context *ctx;
	int err;

	if (set->cpu < 0)
		ctx = upmc_thread_context();
	else
		ctx = &per_cpu(upmc_cpus, set->cpu).ctx;
	if (IS_ERR(ctx))
		return PTR_ERR(ctx);

	if (upmc_pmu.attach) {
		err = upmc_pmu.attach(&ctx->hw, !ctx->users, &request->refusal);
		if (err)
			goto err_retire;
	}
	ctx->users++;
	set->ctx = ctx;
	return 0;

err_retire:
	if (!ctx->users)
		retire_context(ctx);
	return err;
}

static void put_context(struct upmc_context *ctx)
{
	if (--ctx->users)
		return;
	if (upmc_pmu.detach)
		upmc_pmu.detach(&ctx->hw);
	retire_context(ctx);
}

static void begin_reserving(void)
{
	if (upmc_pmu.begin_reserving)
		upmc_pmu.begin_reserving();
}

static void end_reserving(void)
{
	if (upmc_pmu.end_reserving)
		upmc_pmu.end_reserving();
}

static void return_counters(struct upmc_set *set)
{
	begin_reserving();
	upmc_counters_return(set);
	end_reserving();
}

static void unplace(struct upmc_set *set)
{
	upmc_call(set, upmc_context_remove, NULL);
	upmc_notify_flush(set);
	return_counters(set);
}

/* Why a set is refused that is lost as soon as it is added. */
static enum upmc_refusal refusal_for(enum upmc_loss loss)
{
	switch (loss) {
	case UPMC_LOSS_OFFLINE:
		return UPMC_REFUSAL_OFFLINE;
	case UPMC_LOSS_CORE_TYPE:
		return UPMC_REFUSAL_CORE_TYPE;
	default:
		return UPMC_REFUSAL_PINNED;
	}
}

/* Gives the set its counters, and adds it to its context. */
static int place(struct upmc_set *set, struct upmc_abi_create *request)
{
	unsigned int i;
	int err;

	begin_reserving();
	err = upmc_counters_assign(set, request);
	end_reserving();
	if (err)
		return err;
	if (upmc_pmu.prepare) {
		err = upmc_pmu.prepare();
		if (err) {
			return_counters(set);
			return err;
		}
	}
	set->may_wrap &= set->hw.mask;
	for (i = 0; i < set->hw.nr; i++)
		set->page->index[i] = set->hw.pmcs[i].index;

	err = upmc_call(set, upmc_context_add, NULL);
	if (err) {
		err = upmc_refuse(&request->refusal, refusal_for(set->page->loss));
		unplace(set);
	}
	return err;
}

static void free_memory(struct upmc_set *set)
{
	upmc_thread_put_page(set->page);
	kfree(set);
}

static struct upmc_set *alloc_set(const struct upmc_abi_create *request)
{
	struct upmc_set *set;

	set = kzalloc(struct_size(set, hw.pmcs, request->nr_events), GFP_KERNEL_ACCOUNT);
	if (!set)
		return NULL;
	set->page = upmc_thread_get_page();
	if (!set->page) {
		kfree(set);
		return NULL;
	}

	set->page->protocol = upmc_pmu.protocol;
	set->hw.nr = request->nr_events;
	set->cpu = request->flags & UPMC_CREATE_CPU ? request->cpu : -1;
	set->cookie = get_random_u32() | BIT(30); /* never 0 */
	set->pid = task_tgid_nr(current);
	set->tid = task_pid_nr(current);
	set->uid = current_uid();
	get_task_comm(set->comm, current);
	mutex_init(&set->mutex);
	upmc_notify_init(set);
	return set;
}

/* Makes a set and stores it in @slot, which must be empty. */
int upmc_set_create(struct upmc_set **slot, struct upmc_abi_create *request)
{
	struct upmc_set *set;
	int err;

	err = check_request(request);
	if (err)
		return err;
	set = alloc_set(request);
	if (!set)
		return -ENOMEM;
	err = encode_events(set, request);
	if (err)
		goto err_free;

	mutex_lock(&upmc_lock);
	if (*slot) {
		err = -EEXIST;
		goto err_unlock;
	}
	err = get_context(set, request);
	if (err)
		goto err_unlock;
	err = xa_alloc(&upmc_sets, &set->id, set, xa_limit_31b, GFP_KERNEL);
	if (err)
		goto err_put;
	err = place(set, request);
	if (err)
		goto err_erase;

	request->cookie = set->cookie;
	upmc_notify_announce(set);
	/* Pairs with the acquire in the file operations, which take no lock to find the set. */
	smp_store_release(slot, set);
	mutex_unlock(&upmc_lock);
	return 0;

err_erase:
	xa_erase(&upmc_sets, set->id);
err_put:
	put_context(set->ctx);
err_unlock:
	mutex_unlock(&upmc_lock);
err_free:
	free_memory(set);
	return err;
}

/* Gives back the counters at once, although the file and its mappings may live on. */
void upmc_set_release(struct upmc_set *set)
{
	set->released = true;
	if (READ_ONCE(set->state) == UPMC_STATE_COLLECTING)
		upmc_set_stop(set);

	mutex_lock(&upmc_lock);
	upmc_collect_free(set);
	unplace(set);
	upmc_netlink_set(set, UPMC_CMD_CLOSED);
	xa_erase(&upmc_sets, set->id);
	put_context(set->ctx);
	mutex_unlock(&upmc_lock);
}

/* The file's last reference is gone, and every mapping with it. */
void upmc_set_free(struct upmc_set *set)
{
	if (!set->released)
		upmc_set_release(set);
	free_memory(set);
}
