// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * The places in the arm64 kernel that change PMUSERENR and offer no callback. The module works
 * without these probes, and the manual says what then goes wrong.
 */
#include <linux/kprobes.h>

#include "arm.h"

/* Writing 0 to kernel.perf_user_access has this function zero the register on every CPU. */
#define SYSCTL_FUNCTION "armv8pmu_disable_user_access_ipi"
#define MSR_PMUSERENR_XZR 0xd51b9e1f

static int sysctl_written(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	upmc_access_set(UPMC_FOR_PERF, 0);
	return 0;
}

static struct kretprobe sysctl_probe = {
	.kp.symbol_name = SYSCTL_FUNCTION,
	.handler = sysctl_written,
};

/* Without function tracing it starts with the MSR, which cannot be probed. What follows can. */
static int past_the_msr(struct kprobe *probe, struct pt_regs *regs)
{
	return sysctl_written(NULL, regs);
}

static struct kprobe msr_probe = {
	.symbol_name = SYSCTL_FUNCTION,
	.offset = sizeof(u32),
	.pre_handler = past_the_msr,
};

static bool probe_msr(void)
{
	if (register_kprobe(&msr_probe))
		return false;
	if (le32_to_cpup((__le32 __force *)msr_probe.addr - 1) == MSR_PMUSERENR_XZR)
		return true;
	unregister_kprobe(&msr_probe);
	return false;
}

/*
 * While a virtual CPU is loaded, KVM has its own value in the register and saves the host's. It
 * also hands the guest the counters that perf does not know of, still running.
 */
static int vcpu_loading(struct kprobe *probe, struct pt_regs *regs)
{
	struct upmc_context *ctx = __this_cpu_read(upmc_cpus.thread);

	if (ctx) {
		raw_spin_lock(&ctx->lock);
		upmc_context_lose(ctx, UPMC_LOSS_VCPU);
		raw_spin_unlock(&ctx->lock);
	}
	upmc_access_lend();
	return 0;
}

static int vcpu_was_put(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	upmc_access_repair();
	return 0;
}

static struct kprobe load_probe = {
	.symbol_name = "kvm_arch_vcpu_load",
	.pre_handler = vcpu_loading,
};

static struct kretprobe put_probe = {
	.kp.symbol_name = "kvm_arch_vcpu_put",
	.handler = vcpu_was_put,
};

static bool sysctl_probed, msr_probed, kvm_probed;

/* In this order, no loan begins that would not end. */
static bool probe_kvm(void)
{
	if (register_kretprobe(&put_probe))
		return false;
	if (!register_kprobe(&load_probe))
		return true;
	unregister_kretprobe(&put_probe);
	return false;
}

void upmc_arm_probes_init(void)
{
	if (!IS_ENABLED(CONFIG_ARM64))
		return;
	sysctl_probed = !register_kretprobe(&sysctl_probe);
	msr_probed = !sysctl_probed && probe_msr();
	if (upmc_arm_sysctl_faults())
		pr_warn("no kprobe: writing kernel.perf_user_access will fault readers\n");

	if (!IS_ENABLED(CONFIG_KVM))
		return;
	kvm_probed = probe_kvm();
	if (!kvm_probed)
		pr_warn("no kprobe: do not run KVM guests while this module is loaded\n");
}

void upmc_arm_probes_exit(void)
{
	if (kvm_probed) {
		unregister_kprobe(&load_probe);
		unregister_kretprobe(&put_probe);
	}
	if (sysctl_probed)
		unregister_kretprobe(&sysctl_probe);
	if (msr_probed)
		unregister_kprobe(&msr_probe);
}

bool upmc_arm_sysctl_faults(void)
{
	return IS_ENABLED(CONFIG_ARM64) && !sysctl_probed && !msr_probed;
}
