#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# Google Benchmark's counters are right or marked, and their arithmetic holds on a real core.
# shellcheck disable=SC2317 # check calls the functions
. "$UPMC_TEST_SUPPORT/tap.sh"

# ask FILTER EXPRESSION: its value for each of those benchmarks.
ask() {
	helpers/marks --benchmark_filter="$1" --benchmark_out="$tmp/out.json" >"$tmp/console" 2>"$tmp/err"
	jq -r "[.benchmarks[] | $2 | tostring] | join(\" \")" "$tmp/out.json"
}

sound_benchmarks_have_no_mark() {
	equal "$(ask sound '."page-faults" | floor')" '10 10'
	equal "$(ask 'sound|uneven' 'has("UNCOUNTED_CPU%") or has("PAUSES_COUNTED")')" 'false false false'
	lacks "$(cat "$tmp/err")" upmc:
}

other_threads_and_children_are_marked() {
	equal "$(ask 'helper|child' '."UNCOUNTED_CPU%" | . >= 5 and . <= 100')" 'true true true'
	equal "$(grep -c 'UNCOUNTED_CPU%=' "$tmp/console")" 3
	equal "$(grep -c '^upmc: UNCOUNTED_CPU%' "$tmp/err")" 1
	equal "$(ask helper .label)" 'mine mine'
}

stray_pauses_are_marked() {
	equal "$(ask stray '.PAUSES_COUNTED, .label')" '1 mine 1 mine 1 mine'
	equal "$(grep -c 'PAUSES_COUNTED=1' "$tmp/console")" 3
	equal "$(grep -c '^upmc: PAUSES_COUNTED' "$tmp/err")" 1
}

csv_has_columns_for_the_marks() {
	helpers/marks --benchmark_filter='sound.*:1$|stray/3' --benchmark_format=csv >"$tmp/csv"
	equal "$(cut -d, -f11 "$tmp/csv" | xargs)" 'PAUSES_COUNTED 0 1'
}

# figures EXPECTED ARGUMENT...
figures() {
	expected=$1
	shift
	said=$(helpers/figures "$@")
	equal "$(echo "$said" | xargs)" "$expected"
}

for name in sound_benchmarks_have_no_mark other_threads_and_children_are_marked stray_pauses_are_marked \
	csv_has_columns_for_the_marks; do
	check $name $name
done
check only_the_reads_come_off_time figures '30 10 2 10 0' counts
check formulas_have_one_footing figures '0.6 3 5 20' formulas 'instructions / cycles' 'cycles / time' \
	'instructions / branches' '2 * instructions'
check an_interruption_is_no_part_of_the_reads figures '32.5 30' costs
check small_shares_are_not_marked figures '75 0 0' shares
check clocks_overlap figures '1 1 1 1' overlaps cycles ticks task-clock stalled-cycles-frontend
check counts_add_up figures '0 0 0' overlaps instructions branches page-faults
finish
