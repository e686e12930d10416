#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# Without the watchdog, perf sets up its sampling buffers on every CPU for each first event.
# shellcheck disable=SC2317 # check calls the functions
. "$UPMC_TEST_SUPPORT/tap.sh"

watchdog=/proc/sys/kernel/nmi_watchdog
tracing=/sys/kernel/debug/tracing

allocations() {
	awk '{ print $2 }' "$tracing/kprobe_profile"
}

perf_allocates_once_for_the_life_of_the_module() {
	rmmod upmc
	echo 0 >"$watchdog"
	echo 'p:buffers reserve_ds_buffers' >"$tracing/kprobe_events"
	echo 1 >"$tracing/events/kprobes/buffers/enable"
	insmod "$UPMC_TEST_MODULE"
	equal "$(allocations)" 1
	upmc collect -t 1ms -e r01c2,r010e,r01d1,r08d1
	equal "$(allocations)" 1
}

was=$(cat "$watchdog")
check perf_allocates_once_for_the_life_of_the_module perf_allocates_once_for_the_life_of_the_module
echo 0 >"$tracing/events/kprobes/buffers/enable"
echo >"$tracing/kprobe_events"
echo "$was" >"$watchdog"
finish
