#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# When the module fails to load, the kernel's log says why.
. "$UPMC_TEST_SUPPORT/tap.sh"

# logs REASON PARAMETER...: with those parameters of obstruct.ko, loading fails and logs REASON.
logs() {
	reason=$1
	shift
	before=$(dmesg | wc -l)
	insmod ./obstruct.ko "$@"
	trap 'rmmod obstruct' EXIT
	fails insmod "$UPMC_TEST_MODULE"
	contains "$(dmesg | tail -n +$((before + 1)))" "upmc: $reason"
}

# refuses REASON OPTION: with that option of the module, loading fails and logs REASON.
refuses() {
	before=$(dmesg | wc -l)
	fails insmod "$UPMC_TEST_MODULE" "$2"
	contains "$(dmesg | tail -n +$((before + 1)))" "$1"
}

# Another tool may write the registers just as the module looks at them.
loads_after_a_spoilt_try() {
	insmod ./obstruct.ko spoil=2
	trap 'rmmod obstruct' EXIT
	insmod "$UPMC_TEST_MODULE"
	rmmod upmc
}

# The errnos 12 and 19 are ENOMEM and ENODEV.
rmmod upmc
check perf_is_out_of_memory logs 'cannot create a perf event on CPU 0: error -12' perf_errno=12
check perf_has_no_cpu logs 'perf has a PMU on none of the online CPUs' perf_errno=19
check perf_refuses_pinned_events logs 'cannot have perf reschedule CPU 0: error -12' perf_errno=12 only_pinned=1
check the_netlink_name_is_taken logs 'cannot register the netlink family: error -17' netlink=1
check perf_programs_other_counters logs "this kernel's perf driver does not program" spoil=100
check loads_after_a_spoilt_try loads_after_a_spoilt_try
check nobody_may_write_the_pmu refuses 'open_cycles_writable: only Arm' open_cycles_writable=1
if grep -q GenuineIntel /proc/cpuinfo; then
	check open_cycles_says_what_to_do refuses 'set kernel.nmi_watchdog=0' open_cycles=1
else
	check open_cycles_says_what_to_do refuses 'use RDTSC' open_cycles=1
fi
check it_loads_afterwards insmod "$UPMC_TEST_MODULE"
finish
