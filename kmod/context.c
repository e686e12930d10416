// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * Moves sets on and off the hardware, and keeps their pages true.
 *
 * A counter goes back into the same register with the value that it left with, so a reader in
 * user space cannot tell that it was preempted or migrated. A shared counter cannot be written, so
 * there the base changes instead, and the reader starts again.
 *
 * The upmc_context_ functions run under the context's lock, and on its CPU if it is loaded. The
 * upmc_cpu_ functions, which are for the driver, take that lock themselves.
 */
#include <linux/smp.h>

#include "budget.h"
#include "context.h"
#include "cpu.h"
#include "set.h"

void upmc_context_init(struct upmc_context *ctx)
{
	raw_spin_lock_init(&ctx->lock);
	INIT_LIST_HEAD(&ctx->hw.sets);
	ctx->on_cpu = -1;
}

/*
 * Makes a read that is under way start again, and every read of a lost or hidden set fail. The
 * reading thread is in the kernel now, so no barrier is needed.
 */
static void publish(struct upmc_set *set)
{
	struct upmc_abi_page *page = set->page;

	page->head += 2;
	page->tail = page->head;
	if (page->loss || set->hidden)
		page->tail++;
}

/* The set must be off the hardware. */
static void lose(struct upmc_set *set, enum upmc_loss loss)
{
	set->page->loss = loss;
	publish(set);
	upmc_notify_post(set, UPMC_CMD_LOST);
}

/* Whether a counter that could wrap is at least @distance past its origin. */
static bool has_passed(const struct upmc_set *set, const struct upmc_pmc *pmc, u64 distance)
{
	return unlikely(pmc->raw - upmc_pmu.origin >= distance) && set->may_wrap & BIT(pmc->index);
}

/* Tells readers that skip the bases to stop doing so, long before a base changes. */
static void withdraw_steady(struct upmc_set *set)
{
	set->page->steady = UPMC_PROTOCOL_NONE;
}

/* Moves a saved count into its base. A read that is under way must then start again. */
static void rebase(struct upmc_set *set, struct upmc_pmc *pmc)
{
	set->page->base[pmc - set->hw.pmcs] += pmc->raw - upmc_pmu.origin;
	pmc->raw = upmc_pmu.origin;
	publish(set);
}

void upmc_set_skip(struct upmc_hw_set *hw, struct upmc_pmc *pmc, u64 count)
{
	struct upmc_set *set = container_of(hw, struct upmc_set, hw);

	withdraw_steady(set);
	set->page->base[pmc - hw->pmcs] -= count;
	pmc->raw += count;
	publish(set);
}

void upmc_set_hide(struct upmc_hw_set *hw, bool hidden)
{
	struct upmc_set *set = container_of(hw, struct upmc_set, hw);

	if (set->hidden == hidden)
		return;
	set->hidden = hidden;
	publish(set);
}

static void load_set(struct upmc_set *set)
{
	struct upmc_cpu *cpu = this_cpu_ptr(&upmc_cpus);
	enum upmc_loss loss;

	if (likely(set->core_types & cpu->core_type))
		loss = upmc_pmu.load(&set->hw);
	else
		loss = UPMC_LOSS_CORE_TYPE;
	if (unlikely(loss))
		lose(set, loss);
	else if (set->may_wrap && !cpu->refreshing)
		upmc_cpu_arm_refresh(cpu);
}

static void unload_set(struct upmc_set *set)
{
	struct upmc_pmc *pmc;
	enum upmc_loss loss;

	loss = upmc_pmu.unload(&set->hw);
	if (unlikely(loss)) {
		lose(set, loss);
		return;
	}
	for_each_pmc(pmc, &set->hw) {
		if (!has_passed(set, pmc, upmc_pmu.span / 2))
			continue;
		withdraw_steady(set);
		if (has_passed(set, pmc, upmc_pmu.span))
			rebase(set, pmc);
	}
}

void upmc_context_lose_loaded(struct upmc_set *set, enum upmc_loss loss)
{
	upmc_pmu.unload(&set->hw);
	lose(set, loss);
}

/* Notes how long the set's collection has lasted so far. */
void upmc_context_time_collection(struct upmc_set *set)
{
	struct upmc_collection *collection = &set->collection;

	collection->elapsed_ns = ktime_get_ns() - collection->begin_ns;
	collection->elapsed_ticks = upmc_arch_ticks() - collection->begin_ticks;
}

void upmc_context_end_collection(struct upmc_set *set, enum upmc_state state)
{
	struct upmc_collection *collection = &set->collection;

	/* This comes first: once the state has changed, the next collection may be charged. */
	upmc_budget_uncharge(collection);
	upmc_set_state(set, state);
	upmc_context_time_collection(set);
	collection->overdue = false;
	if (state == UPMC_STATE_COLLECTED)
		upmc_notify_post(set, UPMC_CMD_COLLECTED);
}

/* Ends the collections whose timers fired on another CPU. */
void upmc_context_end_overdue(struct upmc_context *ctx)
{
	struct upmc_set *set;

	list_for_each_entry(set, &ctx->hw.sets, hw.node)
		if (set->collection.overdue)
			upmc_context_end_collection(set, UPMC_STATE_COLLECTED);
}

/* Loads one more set into a context that may be on this CPU already. */
static void enter_set(struct upmc_set *set)
{
	struct upmc_context *ctx = set->ctx;

	if (ctx->on_cpu >= 0) {
		if (upmc_pmu.enter)
			upmc_pmu.enter(&ctx->hw);
		load_set(set);
	} else if (upmc_pmu.offline_loses && set->cpu >= 0 &&
		   !READ_ONCE(per_cpu(upmc_cpus, set->cpu).up)) {
		lose(set, UPMC_LOSS_OFFLINE);
	}
}

void upmc_context_load(struct upmc_context *ctx)
{
	struct upmc_set *set;

	if (ctx->on_cpu >= 0)
		return;

	ctx->on_cpu = smp_processor_id();
	if (list_empty(&ctx->hw.sets))
		return;

	if (upmc_pmu.enter)
		upmc_pmu.enter(&ctx->hw);
	list_for_each_entry(set, &ctx->hw.sets, hw.node) {
		set->page->switches++;
		if (likely(!set->page->loss))
			load_set(set);
	}
}

void upmc_context_unload(struct upmc_context *ctx)
{
	struct upmc_set *set;

	if (ctx->on_cpu < 0)
		return;

	list_for_each_entry(set, &ctx->hw.sets, hw.node) {
		if (unlikely(set->collection.overdue))
			upmc_context_end_collection(set, UPMC_STATE_COLLECTED);
		if (likely(!set->page->loss))
			unload_set(set);
	}
	if (upmc_pmu.leave && !list_empty(&ctx->hw.sets))
		upmc_pmu.leave(&ctx->hw);
	ctx->on_cpu = -1;
}

void upmc_context_lose(struct upmc_context *ctx, enum upmc_loss loss)
{
	struct upmc_set *set;

	list_for_each_entry(set, &ctx->hw.sets, hw.node) {
		if (upmc_set_loaded(set))
			upmc_context_lose_loaded(set, loss);
		else if (!set->page->loss)
			lose(set, loss);
	}
}

/* Brings the set's raw values up to date, or finds that it is lost. */
void upmc_context_sample(struct upmc_set *set)
{
	enum upmc_loss loss;

	if (!upmc_set_loaded(set))
		return;
	loss = upmc_pmu.sample(&set->hw);
	if (loss)
		upmc_context_lose_loaded(set, loss);
}

/* Unloading a set moves its counts into their bases, so this reloads one that needs that. */
static void refresh_set(struct upmc_set *set)
{
	struct upmc_pmc *pmc;

	upmc_context_sample(set);
	for_each_pmc(pmc, &set->hw) {
		if (!upmc_set_loaded(set) || !has_passed(set, pmc, upmc_pmu.span / 2))
			continue;
		withdraw_steady(set);
		if (!has_passed(set, pmc, upmc_pmu.span))
			continue;
		unload_set(set);
		if (!set->page->loss)
			load_set(set);
	}
}

/* Keeps the counters of a context that is not being switched from wrapping. */
void upmc_context_refresh(struct upmc_context *ctx)
{
	struct upmc_cpu *cpu = this_cpu_ptr(&upmc_cpus);
	struct upmc_set *set;

	list_for_each_entry(set, &ctx->hw.sets, hw.node) {
		if (!set->may_wrap || !upmc_set_loaded(set))
			continue;
		refresh_set(set);
		if (!cpu->refreshing)
			upmc_cpu_arm_refresh(cpu);
	}
}

/* Returns -ESTALE if the set is lost again at once. */
static int load_from_zero(struct upmc_set *set)
{
	unsigned int i;

	for (i = 0; i < set->hw.nr; i++) {
		set->hw.pmcs[i].raw = upmc_pmu.origin;
		set->page->base[i] = -upmc_pmu.origin;
	}
	set->page->loss = UPMC_LOSS_NONE;
	set->page->steady = upmc_pmu.protocol;
	publish(set);
	enter_set(set);
	return set->page->loss ? -ESTALE : 0;
}

int upmc_context_zero(struct upmc_set *set)
{
	if (upmc_set_loaded(set))
		upmc_pmu.unload(&set->hw);
	return load_from_zero(set);
}

/* Returns -ESTALE if the set is lost at once. It has been added even then. */
int upmc_context_add(struct upmc_set *set, void *unused)
{
	list_add_tail(&set->hw.node, &set->ctx->hw.sets);
	return load_from_zero(set);
}

int upmc_context_remove(struct upmc_set *set, void *unused)
{
	struct upmc_context *ctx = set->ctx;

	if (upmc_set_loaded(set))
		upmc_pmu.unload(&set->hw);
	/* A mapping may outlast the set, and no read of it may succeed. */
	set->page->tail = set->page->head + 1;
	list_del(&set->hw.node);
	if (ctx->on_cpu < 0)
		return 0;
	if (upmc_pmu.leave && list_empty(&ctx->hw.sets))
		upmc_pmu.leave(&ctx->hw);
	if (upmc_pmu.enter && !list_empty(&ctx->hw.sets))
		upmc_pmu.enter(&ctx->hw);
	return 0;
}

static void sample_sets(struct upmc_context *ctx)
{
	struct upmc_set *set;

	list_for_each_entry(set, &ctx->hw.sets, hw.node)
		upmc_context_sample(set);
}

void upmc_cpu_check_sets(void)
{
	/* Before that, the CPU's context may not even have been set up. */
	if (upmc_cpu_is_up())
		upmc_cpu_for_contexts(sample_sets);
}

void upmc_cpu_lose_thread(enum upmc_loss loss)
{
	struct upmc_context *ctx = __this_cpu_read(upmc_cpus.thread);

	if (!ctx)
		return;
	raw_spin_lock(&ctx->lock);
	upmc_context_lose(ctx, loss);
	raw_spin_unlock(&ctx->lock);
}

void upmc_cpu_unload_sets(void)
{
	struct upmc_context *ctx = this_cpu_ptr(&upmc_cpus.ctx);

	raw_spin_lock_irq(&ctx->lock);
	upmc_context_unload(ctx);
	raw_spin_unlock_irq(&ctx->lock);
}

void upmc_cpu_load_sets(void)
{
	struct upmc_context *ctx = this_cpu_ptr(&upmc_cpus.ctx);

	raw_spin_lock_irq(&ctx->lock);
	if (upmc_cpu_is_up())
		upmc_context_load(ctx);
	raw_spin_unlock_irq(&ctx->lock);
}
