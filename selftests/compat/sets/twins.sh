#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# Clients of PAPI's low-level calls print the same with Debian's PAPI and with upmc.
. "$UPMC_TEST_SUPPORT/tap.sh"

paranoid=$(sysctl -n kernel.perf_event_paranoid)
sysctl -qw kernel.perf_event_paranoid=2

# run_both CLIENT PART
run_both() {
	"./$1-papi" "$2" >"$tmp/papi"
	"./$1-upmc" "$2" >"$tmp/upmc"
}

# same CLIENT PART [VALUES]: the values are those that follow from the client's work.
same() {
	run_both "$1" "$2"
	diff -U 1 "$tmp/papi" "$tmp/upmc"
	[ $# = 2 ] || equal "$(sed 's/.*: //' "$tmp/upmc" | xargs)" "$3"
}

# upmc has libpfm4's events and masks as PAPI has, and besides them perf's under their own names.
same_events() {
	run_both describe events
	grep -v ^native "$tmp/papi" >"$tmp/theirs"
	grep -v ^native "$tmp/upmc" | diff "$tmp/theirs" -
	[ "$(grep -c ^native "$tmp/papi")" -gt 50 ]
	# shellcheck disable=SC2016 # awk expands it
	prints_nothing awk 'NR == FNR { ours[$0]; next } !($0 in ours)' "$tmp/upmc" "$tmp/papi"
	grep '^native task-clock: ' "$tmp/upmc"
}

nine_in_ten_presets() {
	run_both client presets
	theirs=$(wc -l <"$tmp/papi") shared=$(grep -cxFf "$tmp/papi" "$tmp/upmc")
	echo "# upmc has $shared of PAPI's $theirs presets" >&3
	[ "$theirs" -gt 10 ] && [ $((10 * shared)) -ge $((9 * theirs)) ]
}

check same_statuses same client statuses
check same_counts same client counts '250000 500000 250000 500000 500000 10 10 1'
for part in layouts machine program component; do
	check same_$part same describe $part
done
check same_events same_events
for part in options threads sample; do
	check same_$part same options $part
done
check same_domains same count domains
check same_modifiers same count modifiers
check same_inheritance same count inheritance '1 15'
check same_after_a_fork same count fork '117440512 user 0 3 1 -11'
check same_rates same count rates
check same_clocks same count clocks
# The emulated Arm CPU lacks the events, which PAPI does not notice.
[ "$UPMC_TEST_GUEST" = arm64 ] || check nine_in_ten_presets nine_in_ten_presets 3>&1

sysctl -qw kernel.perf_event_paranoid="$paranoid"
finish
