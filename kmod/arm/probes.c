// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * Two places in the arm64 kernel that change PMUSERENR and offer no callback. The module works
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

/* KVM hands a guest the counters that perf does not know of, still running. */
static int vcpu_loaded(struct kprobe *probe, struct pt_regs *regs)
{
	struct upmc_context *ctx = __this_cpu_read(upmc_cpus.thread);

	if (ctx) {
		raw_spin_lock(&ctx->lock);
		upmc_context_lose(ctx, UPMC_LOSS_VCPU);
		raw_spin_unlock(&ctx->lock);
	}
	return 0;
}

static struct kprobe vcpu_probe = {
	.symbol_name = "kvm_arch_vcpu_load",
	.pre_handler = vcpu_loaded,
};

static bool sysctl_probed, vcpu_probed;

void upmc_arm_probes_init(void)
{
	if (!IS_ENABLED(CONFIG_ARM64))
		return;
	sysctl_probed = !register_kretprobe(&sysctl_probe);
	if (!sysctl_probed)
		pr_warn("no kprobe: writing kernel.perf_user_access will fault readers\n");
	vcpu_probed = IS_ENABLED(CONFIG_KVM) && !register_kprobe(&vcpu_probe);
	if (IS_ENABLED(CONFIG_KVM) && !vcpu_probed)
		pr_warn("no kprobe: a thread that runs a virtual CPU will count the guest too\n");
}

void upmc_arm_probes_exit(void)
{
	if (vcpu_probed)
		unregister_kprobe(&vcpu_probe);
	if (sysctl_probed)
		unregister_kretprobe(&sysctl_probe);
}

bool upmc_arm_sysctl_faults(void)
{
	return IS_ENABLED(CONFIG_ARM64) && !sysctl_probed;
}
