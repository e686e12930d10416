#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# "upmc compare" where there are counters.
. "$UPMC_TEST_SUPPORT/tap.sh"

# verdict ARGUMENT...: prints the table, the messages and the exit status.
verdict() {
	upmc compare "$@" 2>&1 || echo "status $?"
}

kernel_time_fails_the_default() {
	copy='dd if=/dev/zero of=/dev/null count=50 status=none'
	said=$(verdict -r 4 -f 50% "$copy bs=004096" "$copy bs=999424")
	contains "$said" 'FAIL: time rose by more than 50% in 1 of 1 command; task-clock rose'
	lacks "$said" 'cycles rose'
}

ipc_is_judged_run_by_run() {
	said=$(verdict -r 3 --fail-below ipc=2% 'helpers/job plain 8' 'helpers/job plain 80')
	contains "$said" ' 3/3 '
	contains "$said" PASS
}

# Together the two would need more counters than there are.
regions_keep_their_counters() {
	said=$(verdict -r 3 -m "$1" 'helpers/job regions 8' 'helpers/job regions 8')
	contains "$said" "of $2 compared"
	lacks "$said" 'backend changed'
	contains "$said" PASS
}

a_dead_event_passes_no_gate() {
	contains "$(verdict -r 3 -m branch-misses -f 2% true true)" 'counted nothing'
}

check kernel_time_fails_the_default kernel_time_fails_the_default
check ipc_is_judged_run_by_run ipc_is_judged_run_by_run
if [ "$(uname -m)" = x86_64 ]; then
	check regions_keep_their_counters regions_keep_their_counters cycles,branches,r00c4,r00c0 8
	check a_dead_event_passes_no_gate a_dead_event_passes_no_gate
elif [ "$(uname -m)" = riscv64 ]; then
	check regions_keep_their_counters regions_keep_their_counters cycles,instructions,r01,r02 8
else
	check regions_keep_their_counters regions_keep_their_counters cycles,instructions,r08,r11 8
fi
finish
