// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * The making and unmaking of threads' contexts.
 *
 * Hooking and unhooking a thread are the dearest steps in the life of a set, and a thread that
 * closes its last set often opens another at once. So it keeps its context as a spare until it next
 * leaves its CPU, and then a worker frees that. A spare has no counters and grants no access to any.
 * A timer could end it too, but would interrupt whatever the thread measures next.
 */
#include <linux/slab.h>

#include "cpu.h"
#include "hook.h"
#include "later.h"
#include "registry.h"
#include "thread.h"

/* upmc_lock guards the list. A spare whose thread has left its CPU has no @at_switch any more. */
static LIST_HEAD(spares);
static struct upmc_later sweep;

static struct upmc_context *create_context(void)
{
	struct upmc_context *ctx;
	int err;

	ctx = kzalloc(sizeof(*ctx), GFP_KERNEL_ACCOUNT);
	if (!ctx)
		return ERR_PTR(-ENOMEM);
	upmc_context_init(ctx);
	err = upmc_hook_attach(ctx);
	if (err) {
		kfree(ctx);
		return ERR_PTR(err);
	}
	return ctx;
}

static void free_context(struct upmc_context *ctx)
{
	upmc_hook_detach(ctx);
	free_page((unsigned long)ctx->spare_page);
	kfree(ctx);
}

static void take_spare(struct upmc_context *ctx)
{
	WRITE_ONCE(ctx->at_switch, NULL);
	list_del(&ctx->spare_node);
}

/* Returns the calling thread's context, which this makes if the thread has none. */
struct upmc_context *upmc_thread_context(void)
{
	struct upmc_context *ctx = this_cpu_read(upmc_cpus.thread);

	if (!ctx)
		return create_context();
	if (!ctx->users)
		take_spare(ctx);
	return ctx;
}

/* Ends a context that has no set, now or soon. */
void upmc_thread_retire(struct upmc_context *ctx)
{
	/* Only of its own context does the caller know that a switch is still to come. */
	if (ctx != this_cpu_read(upmc_cpus.thread) || current->flags & PF_EXITING) {
		free_context(ctx);
		return;
	}
	list_add(&ctx->spare_node, &spares);
	WRITE_ONCE(ctx->at_switch, &sweep);
}

/* Leaves @page in the calling thread's context, and returns what was there or what has no place. */
static struct upmc_abi_page *swap_page(struct upmc_abi_page *page)
{
	struct upmc_context *ctx;

	/* To free the context, another CPU would first have to interrupt this one and unhook it. */
	local_irq_disable();
	ctx = __this_cpu_read(upmc_cpus.thread);
	if (ctx)
		swap(ctx->spare_page, page);
	local_irq_enable();
	return page;
}

/* Returns a zeroed page for a set that the calling thread makes, or NULL. */
struct upmc_abi_page *upmc_thread_get_page(void)
{
	struct upmc_abi_page *page = swap_page(NULL);

	if (!page)
		return (void *)get_zeroed_page(GFP_KERNEL_ACCOUNT);
	/* Nothing has written to the rest of it. */
	memset(page, 0, sizeof(*page));
	return page;
}

/* The page is no longer mapped. The calling thread keeps it for its next set, if it can. */
void upmc_thread_put_page(struct upmc_abi_page *page)
{
	/* A pipe may still hold the page after vmsplice(), and must not show another set. */
	if (page_count(virt_to_page(page)) == 1)
		page = swap_page(page);
	free_page((unsigned long)page);
}

static void free_spares(bool also_running)
{
	struct upmc_context *ctx, *next;

	/* The lock is held throughout, or a thread could take a spare that is being unhooked. */
	mutex_lock(&upmc_lock);
	list_for_each_entry_safe(ctx, next, &spares, spare_node) {
		if (READ_ONCE(ctx->at_switch) && !also_running)
			continue;
		take_spare(ctx);
		free_context(ctx);
	}
	mutex_unlock(&upmc_lock);
}

static void sweep_spares(struct work_struct *work)
{
	free_spares(false);
}

void upmc_thread_init(void)
{
	upmc_later_init(&sweep, system_dfl_wq, sweep_spares);
}

/* No file is open any more, so the spares are the only contexts of threads. */
void upmc_thread_exit(void)
{
	free_spares(true);
	upmc_later_cancel(&sweep);
}
