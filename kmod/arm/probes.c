// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * The places in the arm64 kernel that change PMUSERENR and offer no callback. The module works
 * without these probes, and the manual says what then goes wrong.
 */
#include <linux/kprobes.h>

#include "arm.h"

/* Writing 0 to kernel.perf_user_access zeroes the register on every CPU. */
static int sysctl_written(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	upmc_access_set(UPMC_FOR_PERF, 0);
	return 0;
}

static struct kretprobe sysctl_probe = {
	.kp.symbol_name = "armv8pmu_disable_user_access_ipi",
	.handler = sysctl_written,
};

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

static bool sysctl_probed, kvm_probed;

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
	if (!sysctl_probed)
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
}

bool upmc_arm_sysctl_faults(void)
{
	return IS_ENABLED(CONFIG_ARM64) && !sysctl_probed;
}
