#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# C++ programs count what they run.
. "$UPMC_TEST_SUPPORT/tap.sh"
. "$UPMC_TEST_SUPPORT/board.sh"

export UPMC_OUTPUT="$tmp/results"

# figure FILE NAME QUANTITY N: column N of a report's row.
figure() {
	upmc report --csv "$1" | awk -F, -v name="$2" -v quantity="$3" -v n="$4" \
		'($5 == name || $6 == name) && $7 == quantity { print $n }'
}

sets_and_regions_close_themselves() {
	said=$(helpers/objects set)
	equal "$said" 'instructions 100
1 cannot read 2 events from a set of 1'
	equal "$(figure "$UPMC_OUTPUT" request/parse/token instructions 9)" 30
	report=$(upmc report "$UPMC_OUTPUT")
	lacks "$report" Refused
	lacks "$report" unfinished
}

moved_from_objects_report_errors() {
	helpers/objects moved
}

lambdas_count_their_own_length() {
	helpers/objects -e instructions -n 5 -w 1 -o "$tmp/run.json"
	equal "$(for name in lambda set-up/2 block; do figure "$tmp/run.json" "$name" instructions 13; done | xargs)" '37 11 5'
}

# counter BENCHMARK NAME: rounded.
counter() {
	awk -v name="\"$1" -v key="\"$2\":" '$1 == "\"name\":" { here = index($2, name) == 1 }
		here && $1 == key { printf "%.0f\n", $2 }' "$tmp/google.json"
}

google() {
	helpers/google --benchmark_format=json >"$tmp/google.json" 2>"$tmp/err"
	contains "$(cat "$tmp/google.json")" 'the nearest name is \"instructions'
}

# The loop adds two instructions, and calling the pause and the resume up to two more.
google_benchmark_gets_counters() {
	google
	equal "$(for name in plain threads chosen; do counter "$name" instructions; done | xargs)" '102 102 102'
	equal "$(counter plain twice) $(counter threads twice)" '204 204'
	equal "$(counter paused/100/ instructions)" "$(counter paused/1/ instructions)"
	counter paused/1/ instructions | grep -x '10[234]'
}

footing() {
	counter footing/iterations:100/repeats:21_median "$1"
}

# The calls around a pause stay in the cycles and the time, and so in a formula's instructions.
counts_have_one_footing() {
	echo "$(footing cycles) cycles, $(footing ns) ns of $(footing real_time)"
	footing instructions | grep -x '10[234]'
	[ "$(footing cycles)" -gt "$(footing instructions)" ]
	equal "$(footing same)" 1000
}

google_benchmark_takes_only_the_reads_off_time() {
	if [ "$UPMC_TEST_BOOT" = perf ]; then
		set_for_test "$(user_reads_file)" 1
	fi
	google
	counts_have_one_footing
	[ "$(footing ns)" -gt "$(footing instructions)" ]
	[ "$(footing ns)" -le 130 ]
}

# Their time varies by more than the body takes, on arm64 by 2,800 ns. So the oracle is Google
# Benchmark's own time, which is mostly the reads.
google_benchmark_takes_system_calls_off_time() {
	set_for_test "$(user_reads_file)" 0
	google
	counts_have_one_footing
	[ "$(footing ns)" -lt $(($(footing real_time) / 4)) ]
}

google_benchmark_marks_nothing_that_is_right() {
	google
	lacks "$(cat "$tmp/google.json" "$tmp/err")" COUNTED
}

# with_paranoia LEVEL FILTER: runs those benchmarks without privilege.
with_paranoia() {
	paranoid=$(sysctl -n kernel.perf_event_paranoid)
	sysctl -qw kernel.perf_event_paranoid="$1"
	helpers/as_nobody helpers/google --benchmark_format=json --benchmark_filter="$2" \
		>"$tmp/google.json" 2>"$tmp/err" || echo "status $?" >>"$tmp/google.json"
	sysctl -qw kernel.perf_event_paranoid="$paranoid"
	lacks "$(cat "$tmp/google.json")" 'status '
}

google_benchmark_runs_where_perf_is_forbidden() {
	with_paranoia 3 'plain|usual'
	lacks "$(cat "$tmp/google.json")" error_occurred
	equal "$(counter plain iterations) $(counter usual iterations) $(counter usual cycles)" '1000 1000 '
	equal "$(grep -c 'run without counters: .*perf_event_paranoid' "$tmp/err")" 1

	with_paranoia 2 kernel
	contains "$(cat "$tmp/google.json")" error_occurred
}

google_benchmark_runs_without_a_pmu() {
	google
	equal "$(counter plain iterations) $(counter plain instructions)" '1000 '
	equal "$(grep -c 'run without counters' "$tmp/err")" 1
}

inline_calls_count() {
	helpers/inline_calls
}

inline_calls_count_in_intel_syntax() {
	helpers/inline_calls_intel
	helpers/inline_calls_intel_clang
}

if [ "$UPMC_TEST_BOOT" = nopmu ]; then
	set -- google_benchmark_runs_without_a_pmu
else
	set -- sets_and_regions_close_themselves lambdas_count_their_own_length google_benchmark_gets_counters \
		google_benchmark_takes_only_the_reads_off_time google_benchmark_marks_nothing_that_is_right
fi
if [ "$UPMC_TEST_BOOT" = perf ]; then
	set -- "$@" google_benchmark_takes_system_calls_off_time google_benchmark_runs_where_perf_is_forbidden
fi
if [ "$UPMC_TEST_BOOT" = exact ]; then
	set -- "$@" inline_calls_count
	if [ "$(uname -m)" = x86_64 ]; then
		set -- "$@" inline_calls_count_in_intel_syntax
	fi
fi
for name in "$@" moved_from_objects_report_errors; do
	check "$name" "$name"
done
finish
