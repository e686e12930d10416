// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * The RISC-V driver. The kernel can read the counters, but only the firmware can program them.
 *
 * A programmable counter is programmed whenever its set comes to a CPU, and released when it goes.
 * The fixed two run freely, so a set on one of those skips what it counted in between.
 */
#include <linux/cpu.h>

#include "riscv.h"

#define SBI_IMPLEMENTATION_OPENSBI 1

/* The programmable counters that sets have on each CPU. */
static DEFINE_PER_CPU(u32, loaded);

u32 upmc_riscv_loaded(void)
{
	return __this_cpu_read(loaded);
}

/* A CSR's number is part of the instruction. */
#define READ_1(n, value)                             \
	case (n):                                    \
		(value) = csr_read(CSR_CYCLE + (n)); \
		break
#define READ_2(n, value)  \
	READ_1(n, value); \
	READ_1((n) + 1, value)
#define READ_8(n, value)        \
	READ_2(n, value);       \
	READ_2((n) + 2, value); \
	READ_2((n) + 4, value); \
	READ_2((n) + 6, value)

u64 upmc_riscv_read(unsigned int index)
{
	u64 value = 0;

	switch (index) {
		READ_8(0, value);
		READ_8(8, value);
		READ_8(16, value);
		READ_8(24, value);
	}
	return value;
}

static bool is_fixed(const struct upmc_pmc *pmc)
{
	return BIT(pmc->index) & FIXED_COUNTERS;
}

static u32 programmable(const struct upmc_hw_set *set)
{
	return set->mask & ~FIXED_COUNTERS;
}

static bool counts_kernel(const struct upmc_hw_set *set)
{
	const struct upmc_pmc *pmc;

	for_each_pmc(pmc, set)
		if (pmc->event.flags & UPMC_EVENT_KERNEL)
			return true;
	return false;
}

/* A lost set keeps its access, because a reader sees the loss only after it has read. */
static void riscv_enter(struct upmc_hw_context *ctx)
{
	const struct upmc_hw_set *set;
	u32 counters = 0;

	if (!ctx->task)
		return;
	list_for_each_entry(set, &ctx->sets, node)
		counters |= set->mask;
	upmc_access_for_thread(counters);
}

static void riscv_leave(struct upmc_hw_context *ctx)
{
	if (ctx->task)
		upmc_access_for_thread(0);
}

/* Lets each counter go on from its raw value. */
static void start(struct upmc_hw_set *set)
{
	struct upmc_pmc *pmc;

	for_each_pmc(pmc, set) {
		if (is_fixed(pmc))
			upmc_set_skip(set, pmc, upmc_riscv_read(pmc->index) - pmc->raw);
		else
			sbi_counter_start(pmc->index, pmc->raw);
	}
}

/* A shared counter always moves forward between two looks, unless another tool has been at it. */
static enum upmc_loss save(struct upmc_hw_set *set)
{
	struct upmc_pmc *pmc;

	for_each_pmc(pmc, set) {
		u64 now = upmc_riscv_read(pmc->index);

		if (is_fixed(pmc) && (s64)(now - pmc->raw) <= 0)
			return UPMC_LOSS_TAKEN;
		pmc->raw = now;
	}
	return UPMC_LOSS_NONE;
}

/*
 * A stopped set's registers hold its raw values only if it counts user mode alone. A fixed counter
 * runs on, and a programmable one cannot be written without running for a moment.
 */
static void set_running(struct upmc_hw_set *set, bool running)
{
	set->running = running;
	upmc_set_hide(set, !running && counts_kernel(set));
}

static enum upmc_loss program(struct upmc_hw_set *set)
{
	const struct upmc_pmc *pmc;
	u32 programmed = 0;

	for_each_pmc(pmc, set) {
		unsigned long filter = sbi_filter(pmc->event.flags & UPMC_EVENT_USER,
						  pmc->event.flags & UPMC_EVENT_KERNEL);

		if (is_fixed(pmc)) {
			if (!upmc_fixed_is_shared(pmc->index))
				goto err_release;
			continue;
		}
		if (upmc_riscv_match(BIT(pmc->index), pmc->selector, filter) < 0)
			goto err_release;
		programmed |= BIT(pmc->index);
	}
	__this_cpu_or(loaded, programmed);
	return UPMC_LOSS_NONE;

err_release:
	if (programmed)
		sbi_counters_release(programmed);
	return UPMC_LOSS_CROWDED;
}

static enum upmc_loss riscv_load(struct upmc_hw_set *set)
{
	enum upmc_loss loss = program(set);

	if (loss)
		return loss;
	start(set);
	if (!set->counting && programmable(set))
		sbi_counters_stop(programmable(set));
	set_running(set, set->counting);
	return UPMC_LOSS_NONE;
}

static enum upmc_loss riscv_sample(struct upmc_hw_set *set)
{
	if (!set->running)
		return UPMC_LOSS_NONE;
	return save(set);
}

/* The counters keep their values: zeroing them would take two more calls of the firmware. */
static enum upmc_loss riscv_unload(struct upmc_hw_set *set)
{
	enum upmc_loss loss = riscv_sample(set);

	if (!programmable(set))
		return loss;
	__this_cpu_and(loaded, ~set->mask);
	if (!sbi_counters_release(programmable(set)) && set->running)
		return UPMC_LOSS_TAKEN;
	return loss;
}

static enum upmc_loss stop(struct upmc_hw_set *set)
{
	if (programmable(set) && !sbi_counters_stop(programmable(set)))
		return UPMC_LOSS_TAKEN;
	return save(set);
}

static enum upmc_loss riscv_run(struct upmc_hw_set *set)
{
	enum upmc_loss loss = UPMC_LOSS_NONE;

	if (set->running == set->counting)
		return UPMC_LOSS_NONE;
	if (set->counting)
		start(set);
	else
		loss = stop(set);
	set_running(set, set->counting);
	return loss;
}

static void riscv_begin_reserving(void)
{
	cpus_read_lock();
}

static void riscv_end_reserving(void)
{
	cpus_read_unlock();
}

static int riscv_reserve(unsigned int index)
{
	if (BIT(index) & FIXED_COUNTERS)
		return upmc_fixed_hold(index);
	return upmc_riscv_perf_reserve(index);
}

static void riscv_unreserve(unsigned int index)
{
	if (BIT(index) & FIXED_COUNTERS)
		upmc_fixed_release(index);
	else
		upmc_riscv_perf_unreserve(index);
}

static int riscv_open_cycles(u32 mode)
{
	int err;

	if (mode & UPMC_OPEN_CYCLES_WRITABLE)
		return -EOPNOTSUPP;
	cpus_read_lock();
	err = upmc_fixed_open(mode);
	cpus_read_unlock();
	return err;
}

static void riscv_info(struct upmc_abi_info *info)
{
	strscpy(info->name, "RISC-V", sizeof(info->name));
	info->flags = UPMC_INFO_HAS_OPEN_CYCLES;
	if (upmc_fixed_is_open())
		info->flags |= UPMC_INFO_OPEN_CYCLES;
	if (!upmc_access_is_guarded())
		info->flags |= UPMC_INFO_SYSCTL_FAULTS;
}

/* The SBI leaves open much that this driver relies on. Under KVM, a match restarts the counter. */
static int riscv_init(void)
{
	struct sbiret firmware;
	int err;

	firmware = sbi_ecall(SBI_EXT_BASE, SBI_EXT_BASE_GET_IMP_ID, 0, 0, 0, 0, 0, 0);
	if (firmware.error || firmware.value != SBI_IMPLEMENTATION_OPENSBI) {
		pr_err("the firmware is not OpenSBI, but implementation %ld of the SBI\n",
		       firmware.value);
		return -ENODEV;
	}
	err = upmc_riscv_perf_init();
	if (err)
		return err;
	upmc_access_init();
	return 0;
}

static void riscv_exit(void)
{
	upmc_access_exit();
	upmc_riscv_perf_exit();
}

const struct upmc_pmu upmc_pmu = {
	.protocol = UPMC_PROTOCOL_RISCV64,
	.shared = FIXED_COUNTERS,
	/* A counter of 40 bits would wrap only if it counted 1,000 events a nanosecond. */
	.span = BIT_ULL(36),
	.refresh_ns = NSEC_PER_SEC,

	.init = riscv_init,
	.exit = riscv_exit,
	.encode = upmc_riscv_encode,
	.info = riscv_info,
	.begin_reserving = riscv_begin_reserving,
	.reserve = riscv_reserve,
	.unreserve = riscv_unreserve,
	.end_reserving = riscv_end_reserving,
	.open_cycles = riscv_open_cycles,

	.describe = upmc_riscv_describe,
	.power_up = upmc_fixed_power_up,
	.power_down = upmc_fixed_power_down,
	.enter = riscv_enter,
	.leave = riscv_leave,
	.load = riscv_load,
	.unload = riscv_unload,
	.sample = riscv_sample,
	.run = riscv_run,
};
