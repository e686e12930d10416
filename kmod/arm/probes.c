// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * The places in the kernel that change PMUSERENR and offer no callback. The module works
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

/*
 * Without function tracing, that function starts with its MSR instruction, which cannot be probed.
 * The next instruction can.
 */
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
	if (!IS_ENABLED(CONFIG_ARM64))
		return false;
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
	upmc_cpu_lose_thread(UPMC_LOSS_VCPU);
	upmc_access_suspend();
	return 0;
}

static int vcpu_was_put(struct kretprobe_instance *instance, struct pt_regs *regs)
{
	upmc_access_resume();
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

/* The probe that resumes access is placed first, so that no suspension goes without it. */
static bool probe_kvm(void)
{
	if (register_kretprobe(&put_probe))
		return false;
	if (register_kprobe(&load_probe)) {
		unregister_kretprobe(&put_probe);
		return false;
	}
	return true;
}

/* The sysctl comes with perf's driver for PMUv3, which a 32-bit kernel may have too. */
static bool has_sysctl(void)
{
	if (IS_ENABLED(CONFIG_ARM64))
		return UPMC_HAS_PERF_USER_ACCESS;
	return IS_ENABLED(CONFIG_ARM_PMUV3) && pmu_version() >= UPMC_PMU_V3;
}

void upmc_arm_probes_init(void)
{
	if (has_sysctl()) {
		sysctl_probed = !register_kretprobe(&sysctl_probe);
		if (!sysctl_probed)
			msr_probed = probe_msr();
	}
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
	return has_sysctl() && !sysctl_probed && !msr_probed;
}
