/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Every difference between the supported kernels. Kbuild probes for the HAVE_ macros. */
#ifndef UPMC_COMPAT_H
#define UPMC_COMPAT_H

#include <linux/version.h>

#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 1, 0)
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
	return !rcu_access_pointer(task->perf_event_ctxp[perf_sw_context]);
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

#endif /* UPMC_COMPAT_H */
