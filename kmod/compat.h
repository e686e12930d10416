/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Every difference between the supported kernels. Kbuild probes for the HAVE_ macros. */
#ifndef UPMC_COMPAT_H
#define UPMC_COMPAT_H

#include <linux/version.h>

#if LINUX_VERSION_CODE < KERNEL_VERSION(5, 10, 0)
#error "upmc needs Linux 5.10 or later"
#elif !defined(CONFIG_PERF_EVENTS)
#error "upmc needs a kernel with CONFIG_PERF_EVENTS"
#endif

#include <linux/hrtimer.h>
#include <linux/mm.h>
#include <linux/perf_event.h>
#include <linux/sched.h>
#include <linux/smp.h>
#include <net/genetlink.h>

#ifndef INIT_CSD
#define INIT_CSD(csd, fn, arg) (*(csd) = (call_single_data_t){ .func = (fn), .info = (arg) })
#endif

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

/* To find the memory type of a bare frame, PAT walks the tree of the machine's resources. */
#define UPMC_SLOW_TO_MAP_FRAMES IS_ENABLED(CONFIG_X86_PAT)

/* The workqueue that is bound to no CPU, so that no real-time task can hold its work up. */
#ifndef HAVE_SYSTEM_DFL_WQ
#define system_dfl_wq system_unbound_wq
#endif

/* Early 5.10 kernels cannot keep a multicast group from unprivileged users, so they get none. */
#if defined(GENL_MCAST_CAP_NET_ADMIN)
#define UPMC_GENL_ADMIN_ONLY .flags = GENL_MCAST_CAP_NET_ADMIN
#elif defined(HAVE_GENL_MCAST_FLAGS)
#define UPMC_GENL_ADMIN_ONLY .flags = GENL_UNS_ADMIN_PERM
#else
#define UPMC_GENL_ADMIN_ONLY
#define UPMC_GENL_NR_GROUPS 0
#endif
#ifndef UPMC_GENL_NR_GROUPS
#define UPMC_GENL_NR_GROUPS 1
#endif

/* Perf can remove an event at exec from 5.13 on. */
#ifdef HAVE_REMOVE_ON_EXEC
#define UPMC_PERF_REMOVES_ON_EXEC true
#define UPMC_PERF_REMOVE_ON_EXEC .remove_on_exec = 1
#else
#define UPMC_PERF_REMOVES_ON_EXEC false
#define UPMC_PERF_REMOVE_ON_EXEC
#endif

/*
 * This flag and the sysctl kernel.perf_user_access came with 5.17. Before, x86 had a private flag.
 */
#ifdef PERF_EVENT_FLAG_USER_READ_CNT
#define UPMC_HAS_PERF_USER_ACCESS true
#else
#define UPMC_HAS_PERF_USER_ACCESS false
#define PERF_EVENT_FLAG_USER_READ_CNT 0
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

/* The count is an atomic_t, which newer kernels wrap in a refcount_t. */
static inline bool upmc_perf_event_is_mapped(const struct perf_event *event)
{
	BUILD_BUG_ON(sizeof(event->mmap_count) != sizeof(atomic_t));
	return atomic_read((const atomic_t *)&event->mmap_count);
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

/* Whether perf's Arm driver knows PMCCNTR to be unsound on its core type. */
#ifdef HAVE_ARM_PMU_AVOID_PMCCNTR
#define upmc_arm_pmu_avoids_pmccntr(pmu) ((pmu)->avoid_pmccntr)
#else
#define upmc_arm_pmu_avoids_pmccntr(pmu) false
#endif

#ifdef CONFIG_RISCV
/* Perf's SBI driver keeps this flag to itself. It grants user mode a mapped event's counter. */
#define UPMC_RISCV_PERF_USER_ACCESS BIT(1)

/* The driver's mask of counters is one word, which newer kernels declare as a bitmap. */
#define upmc_riscv_pmu_mask(pmu) ((unsigned long *)&(pmu)->cmask)
#endif

#ifdef CONFIG_X86
#ifdef HAVE_CPUID_API
#include <asm/cpuid/api.h>
#endif

#include <asm/cpufeature.h>

/* A hybrid CPU has two core types even under a kernel that does not know of them, so ask CPUID. */
#ifdef X86_FEATURE_HYBRID_CPU
#define upmc_x86_is_hybrid() boot_cpu_has(X86_FEATURE_HYBRID_CPU)
#else
#define upmc_x86_is_hybrid() (boot_cpu_data.cpuid_level >= 7 && cpuid_edx(7) & BIT(15))
#endif

/* This feature matters only under a kernel that knows of it. */
#ifdef X86_FEATURE_RTM_ALWAYS_ABORT
#define upmc_intel_always_aborts() boot_cpu_has(X86_FEATURE_RTM_ALWAYS_ABORT)
#else
#define upmc_intel_always_aborts() false
#endif

/* The bare instructions, as a paravirtual machine has no PMU. */
#define upmc_rdmsr(msr) __rdmsr(msr)
#ifdef HAVE_WRMSRQ
#define upmc_wrmsr(msr, value) native_wrmsrq(msr, value)
#else
#define upmc_wrmsr(msr, value) native_wrmsrl(msr, value)
#endif

/* From Panther Cove on, perf can hide a single counter from user mode, which then reads 0. */
#include <asm/perf_event.h>
#ifndef ARCH_PERFMON_EVENTSEL_RDPMC_USER_DISABLE
#define ARCH_PERFMON_EVENTSEL_RDPMC_USER_DISABLE 0ULL
#endif

/* The arguments of the sched_switch tracepoint, which a probe must match. */
#ifdef HAVE_SCHED_SWITCH_STATE
#define UPMC_SCHED_SWITCH_ARGS \
	bool preempt, struct task_struct *prev, struct task_struct *next, unsigned int prev_state
#else
#define UPMC_SCHED_SWITCH_ARGS bool preempt, struct task_struct *prev, struct task_struct *next
#endif

#ifdef HAVE_LEAVE_MM_CPU
#define upmc_leave_mm() leave_mm(smp_processor_id())
#else
#define upmc_leave_mm() leave_mm()
#endif

#include <linux/syscore_ops.h>

/* Defines @name for register_syscore(), to call @fn on the boot CPU when the machine wakes up. */
#ifdef HAVE_SYSCORE_DATA
#define UPMC_DEFINE_RESUME(name, fn)                                                \
	static void name##_callback(void *unused)                                   \
	{                                                                           \
		fn();                                                               \
	}                                                                           \
	static const struct syscore_ops name##_ops = { .resume = name##_callback }; \
	static struct syscore name = { .ops = &name##_ops }
#else
#define UPMC_DEFINE_RESUME(name, fn) static struct syscore_ops name = { .resume = fn }
#define register_syscore register_syscore_ops
#define unregister_syscore unregister_syscore_ops
#endif
#endif /* CONFIG_X86 */

#endif /* UPMC_COMPAT_H */
