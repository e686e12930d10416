#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# One client of event sets, built against Debian's PAPI and against upmc, prints the same.
. "$UPMC_TEST_SUPPORT/tap.sh"

paranoid=$(sysctl -n kernel.perf_event_paranoid)
sysctl -qw kernel.perf_event_paranoid=2

run_both() {
	./client-papi "$1" >"$tmp/papi"
	./client-upmc "$1" >"$tmp/upmc"
}

same_statuses() {
	run_both statuses
	diff -U 1 "$tmp/papi" "$tmp/upmc"
}

same_counts() {
	run_both counts
	diff "$tmp/papi" "$tmp/upmc"
	equal "$(sed 's/.*: //' "$tmp/upmc" | xargs)" '250000 500000 250000 500000 500000 10 10 1'
}

nine_in_ten_presets() {
	run_both presets
	theirs=$(wc -l <"$tmp/papi") shared=$(grep -cxFf "$tmp/papi" "$tmp/upmc")
	echo "# upmc has $shared of PAPI's $theirs presets" >&3
	[ "$theirs" -gt 10 ] && [ $((10 * shared)) -ge $((9 * theirs)) ]
}

check same_statuses same_statuses
check same_counts same_counts
# The emulated Arm CPU lacks the events, which PAPI does not notice.
[ "$UPMC_TEST_GUEST" = arm64 ] || check nine_in_ten_presets nine_in_ten_presets 3>&1

sysctl -qw kernel.perf_event_paranoid="$paranoid"
finish
