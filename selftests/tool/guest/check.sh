#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# upmc check passes on a sound machine, and fails on one that counts wrongly.
. "$UPMC_TEST_SUPPORT/tap.sh"
. "$UPMC_TEST_SUPPORT/board.sh"

user_reads=$(user_reads_file)

passes() {
	upmc check --quick >"$tmp/report"
	cat "$tmp/report"
	grep -q '^PASSED' "$tmp/report"
	grep -q "^kernel  *$(uname -r)" "$tmp/report"
	sign=$(guest_or_board '[+]' '[-+]')
	grep -Eq "^ *0  long  *20000000  *$sign?[0-9]+  *$sign?[0-9]+ " "$tmp/report"
	# The relaxed read is cheaper than perf's system call.
	awk -v times="$(guest_or_board 10 1)" \
		'$2 == "module" { found = $3 > 0 && $3 * times < $6 } END { exit !found }' "$tmp/report"
}

passes_on_perf() {
	report=$(UPMC_BACKEND=perf upmc check --quick --json)
	contains "$report" '"backend": "perf"'
	contains "$report" 'the module was not checked'
	lacks "$report" '"passed": false'
}

# skewed EVENT PERCENT: the check, on the system calls of the perf back end.
skewed() {
	knob=$(cat "$user_reads" 2>/dev/null) && echo 0 >"$user_reads"
	status=0
	SKEW_EVENT=$1 SKEW_PERCENT=$2 UPMC_BACKEND=perf LD_PRELOAD=$PWD/helpers/skew \
		upmc check --quick >"$tmp/report" || status=$?
	[ -z "$knob" ] || echo "$knob" >"$user_reads"
	return "$status"
}

catches() {
	fails skewed "$1" "$2"
	contains "$(cat "$tmp/report")" "$3"
	grep -q '^FAILED' "$tmp/report"
}

cannot_count() {
	fails helpers/hold pinned "upmc check --quick --json >$tmp/report"
	contains "$(cat "$tmp/report")" '"passed": false'
	contains "$(cat "$tmp/report")" pinned
}

check 'the module passes' passes
check 'the perf back end passes' passes_on_perf
check 'the stand-in for a faulty PMU alone changes nothing' skewed 1 100
check '1% too many instructions fail' catches 1 101 'upmc miscounted the long loop'
check '1% too few instructions fail' catches 1 99 'upmc miscounted the short loop'
check 'a dead cycle counter fails' catches 0 0 'which no CPU takes'
check "cycles far from perf's fail" catches 0 300 'and perf'
check 'a PMU that others hold fails' cannot_count
finish
