/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * The interface between the upmc module and user space.
 *
 * One open file of /dev/upmc holds at most one set: CREATE it, map its page, START it, and
 * RELEASE it before closing, because a child may have inherited the file.
 *
 * Every structure has one layout for 32-bit and 64-bit callers. An ioctl's argument begins with
 * its size in bytes and grows at its end. If the caller's structure is shorter than the module's,
 * the missing fields count as zero. If it is longer, the extra fields must be zero, or the call
 * gets E2BIG. A size below that of version 1 of the ABI gets EINVAL, as does an unknown flag. An
 * ioctl that fails has changed nothing.
 */
#ifndef UPMC_ABI_H
#define UPMC_ABI_H

#include <linux/ioctl.h>
#include <linux/types.h>

#define UPMC_DEVICE "/dev/upmc"
#define UPMC_ABI_VERSION 2 /* rises when something is added; nothing is ever removed */
#define UPMC_MAX_EVENTS 64
#define UPMC_MIN_COLLECT_US 100
#define UPMC_MAX_EXPIRY_RATE 10000 /* timed collections per second and user */

/**
 * enum upmc_protocol - how the owner thread reads the counter that the page names
 * @UPMC_PROTOCOL_NONE: it cannot. Use UPMC_IOC_READ, as for any protocol that you do not know.
 * @UPMC_PROTOCOL_ARM64: PMEVCNTR<index>_EL0, or PMCCNTR_EL0 for index 31, whose base is always 0
 * @UPMC_PROTOCOL_ARMV7: set PMSELR to index and read PMXEVCNTR; sound if PMSELR is still index
 * @UPMC_PROTOCOL_X86: RDPMC of index; sound if bits 47:46 are 01
 * @UPMC_PROTOCOL_RISCV64: the CSR 0xc00 + index. Counters 0 and 2 run on while the thread is away,
 *	so their bases change at each switch.
 */
enum upmc_protocol {
	UPMC_PROTOCOL_NONE = 0,
	UPMC_PROTOCOL_ARM64 = 1,
	UPMC_PROTOCOL_ARMV7 = 2,
	UPMC_PROTOCOL_X86 = 3,
	UPMC_PROTOCOL_RISCV64 = 4,
};

/*
 * On arm64, a thread's first set gets the event counters below this one if they are free, from the
 * top and in the order of its events. Its first "cycles" gets PMCCNTR_EL0 instead.
 */
#define UPMC_ARM64_NAMED_COUNTERS 6

/**
 * enum upmc_loss - why a set's counts are lost, which they stay until UPMC_IOC_RESET succeeds
 * @UPMC_LOSS_NONE: they are not lost
 * @UPMC_LOSS_TAKEN: perf or another tool took, stopped, wiped or falsified a counter
 * @UPMC_LOSS_CROWDED: the set came to a CPU on which perf had taken one of its counters
 * @UPMC_LOSS_CORE_TYPE: the thread ran on a core type that its events were not chosen for
 * @UPMC_LOSS_OFFLINE: the CPU of a CPU set went offline
 * @UPMC_LOSS_VCPU: the thread ran a virtual CPU
 */
enum upmc_loss {
	UPMC_LOSS_NONE = 0,
	UPMC_LOSS_TAKEN = 1,
	UPMC_LOSS_CROWDED = 2,
	UPMC_LOSS_CORE_TYPE = 3,
	UPMC_LOSS_OFFLINE = 4,
	UPMC_LOSS_VCPU = 5,
};

/**
 * struct upmc_abi_page - the read-only page of a thread set, which its owner maps at offset 0
 * @protocol: an &enum upmc_protocol
 * @loss: an &enum upmc_loss
 * @switches: how often the thread has been switched in since the set was created
 * @steady: equals @protocol after a reset, and becomes 0 long before a base first changes: on x86,
 *	2^44 events before. Until then, a reader that needs only differences may skip the bases.
 *	On RISC-V it gives no such warning.
 * @reserved: zero
 * @head: changes whenever @base does
 * @tail: equals @head unless the set is lost, or on RISC-V is stopped and counts kernel mode
 * @base: what to add to each event's counter to get its total
 * @index: each event's counter, fixed for the life of the set
 *
 * Load @head, add each counter to its @base, then load @tail. The totals are right if the two
 * words are equal and every counter was sound. Otherwise try again, or use UPMC_IOC_READ. The page
 * changes only while its owner is in the kernel, so compiler barriers order these steps.
 */
struct upmc_abi_page {
	__u32 protocol;
	__u32 loss;
	__u32 switches;
	__u32 steady;
	__u32 reserved[2];
	__u32 head;
	__u32 tail;
	__aligned_u64 base[UPMC_MAX_EVENTS];
	__u32 index[UPMC_MAX_EVENTS];
};

/* The generic events, numbered as perf's PERF_COUNT_HW_* are. */
enum upmc_generic {
	UPMC_GENERIC_CYCLES = 0,
	UPMC_GENERIC_INSTRUCTIONS = 1,
	UPMC_GENERIC_CACHE_REFERENCES = 2,
	UPMC_GENERIC_CACHE_MISSES = 3,
	UPMC_GENERIC_BRANCHES = 4,
	UPMC_GENERIC_BRANCH_MISSES = 5,
};

#define UPMC_NR_GENERIC 6

#define UPMC_EVENT_USER (1U << 0)
#define UPMC_EVENT_KERNEL (1U << 1) /* needs CAP_PERFMON */
#define UPMC_EVENT_RAW (1U << 2)

/**
 * struct upmc_abi_event - one event of a set
 * @config: an &enum upmc_generic, or with UPMC_EVENT_RAW the value of perf's raw config. Allowed
 *	are the event number on Arm, the low 48 bits on RISC-V, and the event, umask, edge, invert
 *	and cmask fields on x86.
 * @flags: UPMC_EVENT_*, with at least one of USER and KERNEL
 * @counters: a mask of the general counters that can count the event, or 0 for all
 */
struct upmc_abi_event {
	__aligned_u64 config;
	__u32 flags;
	__u32 counters;
};

/**
 * enum upmc_refusal - why UPMC_IOC_CREATE turned down a well-formed request
 * @UPMC_REFUSAL_NONE: there is no more to say than the errno
 * @UPMC_REFUSAL_PRIVILEGE: EPERM, kernel counting or a CPU set without CAP_PERFMON
 * @UPMC_REFUSAL_ABSENT: EOPNOTSUPP, this CPU lacks the event
 * @UPMC_REFUSAL_SELECTOR: EINVAL, the event is not on the allow-list
 * @UPMC_REFUSAL_CORE_TYPE: EXDEV, the thread may run on a core type that cannot count the events
 * @UPMC_REFUSAL_COUNTERS: ENOSPC, too few counters are free
 * @UPMC_REFUSAL_PINNED: EBUSY, a pinned perf event is in the way
 * @UPMC_REFUSAL_WATCHDOG: unused
 * @UPMC_REFUSAL_RDPMC: EACCES, the rdpmc setting in sysfs is 0
 * @UPMC_REFUSAL_OFFLINE: ENXIO, the CPU is offline or does not exist
 * @UPMC_REFUSAL_OWN_EVENTS: ENOSPC, too few counters are free, and the thread has perf events of
 *	its own. Counting the set as a pinned perf group would starve those.
 * @UPMC_REFUSAL_MODE: EOPNOTSUPP, this PMU counts the event in both modes only together
 * @UPMC_REFUSAL_WRITABLE: EBUSY, a CPU set while every process may write the PMU
 */
enum upmc_refusal {
	UPMC_REFUSAL_NONE = 0,
	UPMC_REFUSAL_PRIVILEGE = 1,
	UPMC_REFUSAL_ABSENT = 2,
	UPMC_REFUSAL_SELECTOR = 3,
	UPMC_REFUSAL_CORE_TYPE = 4,
	UPMC_REFUSAL_COUNTERS = 5,
	UPMC_REFUSAL_PINNED = 6,
	UPMC_REFUSAL_WATCHDOG = 7,
	UPMC_REFUSAL_RDPMC = 8,
	UPMC_REFUSAL_OFFLINE = 9,
	UPMC_REFUSAL_OWN_EVENTS = 10,
	UPMC_REFUSAL_MODE = 11,
	UPMC_REFUSAL_WRITABLE = 12,
};

#define UPMC_CREATE_CPU (1U << 0) /* needs CAP_PERFMON */

/**
 * struct upmc_abi_create - make a set, stopped and at zero
 * @size: of this structure
 * @flags: UPMC_CREATE_CPU to count all that runs on @cpu instead of the calling thread
 * @events: the address of an array of &struct upmc_abi_event
 * @event_size: the size of one element, which grows as an ioctl's argument does
 * @nr_events: 1 to UPMC_MAX_EVENTS
 * @cpu: 0 without UPMC_CREATE_CPU
 * @refusal: on failure, receives an &enum upmc_refusal
 * @culprit: on failure, receives the position of the event at fault, if one is
 * @nr_free: with UPMC_REFUSAL_COUNTERS, receives the number of counters that the set could have
 * @cookie: on success, receives a random number that is not 0. The set's other ioctls may pass
 *	it back, and get EINVAL if the file holds another set.
 * @reserved: 0
 */
struct upmc_abi_create {
	__u32 size;
	__u32 flags;
	__aligned_u64 events;
	__u32 event_size;
	__u32 nr_events;
	__u32 cpu;
	__u32 refusal;
	__u32 culprit;
	__u32 nr_free;
	__u32 cookie;
	__u32 reserved;
};

enum upmc_state {
	UPMC_STATE_STOPPED = 0,
	UPMC_STATE_RUNNING = 1,
	UPMC_STATE_COLLECTING = 2,
	UPMC_STATE_COLLECTED = 3, /* stopped by the timer; the file polls as readable */
};

#define UPMC_READ_CONSUME (1U << 0) /* go from COLLECTED to STOPPED */

/**
 * struct upmc_abi_read - fetch a set's totals, from any thread
 * @size: of this structure
 * @flags: UPMC_READ_*
 * @state: receives an &enum upmc_state
 * @loss: receives an &enum upmc_loss; unless that is none, @values are zero
 * @elapsed_ns: receives the length of the last timed collection, so far if it is under way
 * @elapsed_ticks: receives the same in ticks of the TSC or the architecture's timer
 * @values: receives the totals
 * @cookie: the set's cookie, or 0 for any set
 */
struct upmc_abi_read {
	__u32 size;
	__u32 flags;
	__u32 state;
	__u32 loss;
	__aligned_u64 elapsed_ns;
	__aligned_u64 elapsed_ticks;
	__aligned_u64 values[UPMC_MAX_EVENTS];
	__aligned_u64 cookie;
};

/**
 * struct upmc_abi_collect - zero a set, start it, and have a timer stop it
 * @size: of this structure
 * @flags: 0
 * @usec: at least UPMC_MIN_COLLECT_US, and less than 2^52, or the call gets ERANGE
 * @cookie: the set's cookie, or 0 for any set
 *
 * UPMC_IOC_STOP cancels the collection; START, RESET and COLLECT get EBUSY until it ends. While
 * it lasts, a collection of T seconds counts as 1/T timer expiries a second. The call gets EAGAIN
 * if the sum over the user's collections would exceed UPMC_MAX_EXPIRY_RATE.
 */
struct upmc_abi_collect {
	__u32 size;
	__u32 flags;
	__aligned_u64 usec;
	__aligned_u64 cookie;
};

#define UPMC_INFO_HAS_OPEN_CYCLES (1U << 0)
#define UPMC_INFO_OPEN_CYCLES (1U << 1) /* it is on */
#define UPMC_INFO_SYSCTL_FAULTS (1U << 2) /* writing kernel.perf_user_access faults readers */
#define UPMC_INFO_WRITABLE (1U << 3) /* open cycles lets every process write the PMU */

/**
 * struct upmc_abi_info - describe the module and the PMU; all but @size is output
 * @size: of this structure
 * @version: the module's UPMC_ABI_VERSION
 * @flags: UPMC_INFO_*
 * @protocol: the &enum upmc_protocol of thread sets
 * @nr_core_types: more than 1 on big.LITTLE and hybrid machines
 * @generic: a mask of the &enum upmc_generic events that every core has
 * @counters: a mask of the counters that sets can use; on arm64, bit 31 is PMCCNTR
 * @thread_counters: those that thread sets hold
 * @cpu_counters: those that CPU sets hold, on any CPU
 * @nr_sets: the number of open sets
 * @name: the PMU's name, which ends in a null byte
 */
struct upmc_abi_info {
	__u32 size;
	__u32 version;
	__u32 flags;
	__u32 protocol;
	__u32 nr_core_types;
	__u32 generic;
	__u32 counters;
	__u32 thread_counters;
	__u32 cpu_counters;
	__u32 nr_sets;
	char name[32];
};

/* The argument of UPMC_IOC_OPEN_CYCLES is 0 to end that mode, or these. */
#define UPMC_OPEN_CYCLES_ON (1U << 0) /* every process may read PMCCNTR, or the fixed counters */
#define UPMC_OPEN_CYCLES_WRITABLE (1U << 1) /* with ON: a thread without a set may write the PMU */

/* The numbers hold no size, so that they stay the same when an argument grows. */
#define UPMC_IOC_TYPE 0xb9
#define UPMC_IOC_INFO _IO(UPMC_IOC_TYPE, 0x40) /* struct upmc_abi_info * */
#define UPMC_IOC_CREATE _IO(UPMC_IOC_TYPE, 0x41) /* struct upmc_abi_create *; EEXIST if repeated */
/*
 * These get EBADFD on a file that has no set, or whose set was released. The first four take 0, or
 * the set's cookie.
 */
#define UPMC_IOC_RELEASE _IO(UPMC_IOC_TYPE, 0x42)
#define UPMC_IOC_START _IO(UPMC_IOC_TYPE, 0x43)
#define UPMC_IOC_STOP _IO(UPMC_IOC_TYPE, 0x44)
#define UPMC_IOC_RESET _IO(UPMC_IOC_TYPE, 0x45) /* ESTALE if the set is lost again at once */
#define UPMC_IOC_READ _IO(UPMC_IOC_TYPE, 0x46) /* struct upmc_abi_read * */
#define UPMC_IOC_COLLECT _IO(UPMC_IOC_TYPE, 0x47) /* struct upmc_abi_collect * */
/*
 * Takes UPMC_OPEN_CYCLES_*, and needs CAP_SYS_ADMIN. EBUSY while a set or a pinned perf event holds
 * such a counter, or if the PMU would become writable beside a CPU set. EOPNOTSUPP without Intel's
 * three fixed counters on x86, and except on Arm always for WRITABLE. On RISC-V a set is no
 * obstacle, and a pinned event only if it has a mode filter on such a counter.
 */
#define UPMC_IOC_OPEN_CYCLES _IO(UPMC_IOC_TYPE, 0x48)

/* Generic netlink. Listing needs CAP_PERFMON, and joining the group CAP_NET_ADMIN. */
#define UPMC_GENL_NAME "upmc"
#define UPMC_GENL_VERSION 1
#define UPMC_GENL_GROUP "events"

enum upmc_genl_cmd {
	UPMC_CMD_UNSPEC = 0,
	UPMC_CMD_LIST = 1, /* a dump, with one message per set */
	UPMC_CMD_OPENED = 2, /* OPENED, CLOSED, LOST and COLLECTED describe a set, as LIST does */
	UPMC_CMD_CLOSED = 3,
	UPMC_CMD_LOST = 4,
	UPMC_CMD_COLLECTED = 5,
	UPMC_CMD_CPU_ONLINE = 6, /* CPU_ONLINE and CPU_OFFLINE carry UPMC_ATTR_CPU alone */
	UPMC_CMD_CPU_OFFLINE = 7,
};

enum upmc_genl_attr {
	UPMC_ATTR_UNSPEC = 0,
	UPMC_ATTR_PAD = 1,
	UPMC_ATTR_ID = 2, /* u32, unique among open sets */
	UPMC_ATTR_PID = 3, /* u32, the creator, in the initial namespace like UID and TID */
	UPMC_ATTR_UID = 4, /* u32 */
	UPMC_ATTR_TID = 5, /* u32, the target of a thread set */
	UPMC_ATTR_CPU = 6, /* u32, the target of a CPU set */
	UPMC_ATTR_COMM = 7, /* string, the creator's name */
	UPMC_ATTR_STATE = 8, /* u32, enum upmc_state */
	UPMC_ATTR_LOSS = 9, /* u32, enum upmc_loss */
	UPMC_ATTR_EVENT = 10, /* nested, once per event, with the UPMC_ATTR_EVENT_* in it */
	UPMC_ATTR_EVENT_CONFIG = 11, /* u64 */
	UPMC_ATTR_EVENT_FLAGS = 12, /* u32, UPMC_EVENT_* */
	UPMC_ATTR_EVENT_COUNTER = 13, /* u32, its index */
};

#endif /* UPMC_ABI_H */
