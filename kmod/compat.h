/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Every difference between the supported kernels. Kbuild probes for the HAVE_ macros. */
#ifndef UPMC_COMPAT_H
#define UPMC_COMPAT_H

#include <linux/version.h>

#if !defined(LINUX_VERSION_MAJOR) || LINUX_VERSION_MAJOR * 100 + LINUX_VERSION_PATCHLEVEL < 601
#error "upmc needs Linux 6.1 or later"
#elif !defined(CONFIG_PERF_EVENTS)
#error "upmc needs a kernel with CONFIG_PERF_EVENTS"
#elif (defined(CONFIG_ARM) || defined(CONFIG_ARM64)) && !defined(CONFIG_ARM_PMU)
#error "upmc needs a kernel with CONFIG_ARM_PMU, although no PMU has to be bound to it"
#endif

#include <linux/hrtimer.h>
#include <linux/mm.h>
#include <linux/perf_event.h>
#include <linux/sched.h>
#include <net/genetlink.h>

#ifndef HAVE_HRTIMER_SETUP
static inline void hrtimer_setup(struct hrtimer *timer,
				 enum hrtimer_restart (*function)(struct hrtimer *),
				 clockid_t clock, enum hrtimer_mode mode)
{
	hrtimer_init(timer, clock, mode);
	timer->function = function;
}
#endif

#ifndef HAVE_VM_FLAGS_SET
static inline void vm_flags_set(struct vm_area_struct *vma, vm_flags_t flags)
{
	vma->vm_flags |= flags;
}

static inline void vm_flags_clear(struct vm_area_struct *vma, vm_flags_t flags)
{
	vma->vm_flags &= ~flags;
}
#endif

#ifndef GENL_MCAST_CAP_NET_ADMIN
#define GENL_MCAST_CAP_NET_ADMIN GENL_UNS_ADMIN_PERM
#endif

/*
 * Until 6.2 a task's perf context points to the PMU of its first event for as long as the task
 * lives, which may be longer than this module does.
 */
static inline bool upmc_perf_would_keep_pmu(struct task_struct *task)
{
#ifdef HAVE_PERF_CTX_PER_PMU
	return !READ_ONCE(task->perf_event_ctxp[perf_sw_context]);
#else
	return false;
#endif
}

/* An Arm counter's bit in perf's used_mask. Until 6.12, PMCCNTR (index 31) came first. */
static inline unsigned int upmc_arm_pmu_bit(unsigned int index)
{
#ifdef HAVE_ARM_PMU_CNTR_MASK
	return index;
#else
	return (index + 1) % 32;
#endif
}

#ifdef CONFIG_X86
#ifdef HAVE_CPUID_API
#include <asm/cpuid/api.h>
#endif

#ifndef HAVE_WRMSRQ
#define rdmsrq rdmsrl
#define wrmsrq wrmsrl
#endif

#ifdef HAVE_LEAVE_MM_CPU
#define upmc_leave_mm() leave_mm(smp_processor_id())
#else
#define upmc_leave_mm() leave_mm()
#endif

/* The event groups that are pinned to this CPU and active on @pmu. */
static inline struct list_head *upmc_perf_pinned_events(struct pmu *pmu)
{
#ifdef HAVE_PERF_CTX_PER_PMU
	return &this_cpu_ptr(pmu->pmu_cpu_context)->ctx.pinned_active;
#else
	void *slot = this_cpu_ptr((char __percpu __force *)pmu->cpu_pmu_context);
	struct perf_cpu_pmu_context *context = slot;

	/* 6.15, and stable trees since, put a pointer where the context had been. */
	if (sizeof(*pmu->cpu_pmu_context) == sizeof(void *))
		context = *(void **)slot;
	return &context->epc.pinned_active;
#endif
}
#endif /* CONFIG_X86 */

#endif /* UPMC_COMPAT_H */
