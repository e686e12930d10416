#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# upmc check fails on each fault that an emulator can stage, and names it.
. "$UPMC_TEST_SUPPORT/tap.sh"

names() {
	fails upmc check --quick >"$tmp/report"
	cat "$tmp/report"
	grep -q "^Failure: .*$1" "$tmp/report"
	tail -n 1 "$tmp/report" | grep -q '^FAILED'
}

# The module leaves the frozen counter out, so upmc's own counts are right.
frozen() {
	names 'that perf gives is frozen'
	grep -q '^counters: *FAILED' "$tmp/report"
	grep -q '^idle: *ok' "$tmp/report"
}

# A set opens the enable for itself, which perf does not get to keep.
closed() {
	insmod closed.ko
	trap 'rmmod closed' EXIT
	names 'that perf gives moves: the PMU.s global enable is closed'
	grep -q '^idle: *ok' "$tmp/report"
}

faulting_reads() {
	names 'reads fault.*KVM'
	contains "$(upmc info --json)" '"id": "reads-fault"'
}

remedy() {
	sysctl -w kernel.perf_user_access=0
	info=$(UPMC_BACKEND=perf upmc info --json)
	lacks "$info" reads-fault
	UPMC_BACKEND=perf upmc check --quick | grep -q '^loops: *ok'
}

if [ "$UPMC_TEST_BOOT" = frozen ]; then
	check 'a frozen counter' frozen
	check 'a closed global enable' closed
else
	check 'reads that fault' faulting_reads
	check 'the remedy for those works' remedy
fi
finish
