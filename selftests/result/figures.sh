#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# What a report makes of given samples: quartiles, tails, bounds, ratios and verdicts.
. "$UPMC_TEST_SUPPORT/tap.sh"

data=$PWD/data
copy=$PWD/helpers/copy
cd "$tmp" || exit

# result FILE BENCHMARK [FORMULAS]
result() {
	jq -n "{format: \"upmc-result\", version: 1, formulas: ${3:-null}, benchmarks: [{name: \"a\", batch: 1} + $2]}" >"$1"
}

squeezed() {
	upmc report "$@" | tr -s ' '
}

# rows FILE FILTER
rows() {
	upmc report --json "$1" | jq -c "[.rows[] | $2]"
}

# samples N: the numbers from 1 to N
samples() {
	result samples.json "{metrics: [{name: \"time\", overhead: 0, counts: [range($1) + 1]}]}"
	squeezed samples.json
}

quartiles_and_extremes() {
	contains "$(samples 9)" 'MEDIAN MIN Q1 Q3 MAX SPREAD SAMPLES
a time (ns) 5 1 3 7 9 80.0% 9 x 1'
	equal "$(rows samples.json '[.q1, .q3]')" '[[3,7]]'
	contains "$(samples 1)" 'a time (ns) 1 1 - - 1 - 1 x 1'
}

a_tail_needs_ten_samples_beyond_it() {
	contains "$(samples 99)" 'Q3 MAX'
	contains "$(samples 101)" 'Q3 P90 MAX SPREAD SAMPLES
a time (ns) 51 1 26 76 91 101 '
	contains "$(samples 1001)" 'Q3 P99 MAX'
	contains "$(samples 10001)" 'Q3 P99.9 MAX'
}

# timed FILE COUNTS: three clocks and an event that is none, all with these samples
timed() {
	result "$1" "{work: 1000, unit: \"byte\", metrics: [\"time\", \"task-clock\", \"cpu-clock:u\", \"cycles\"] |
		map({name: ., overhead: 0, counts: $2})}"
}

a_row_of_times_has_one_unit() {
	timed ms.json '[900000, 204524050, 3000000000]'
	figures='204.5 0.900 102.7 1602 3000 733.2% 204.5 us/byte'
	contains "$(squeezed ms.json)" "a time (ms) $figures 3 x 1
 task-clock (ms) $figures
 cpu-clock:u (ms) $figures
 cycles 204,524,050 900,000 "
	contains "$(upmc report --markdown ms.json)" '| 204.5 | 0.900 |'
	contains "$(upmc report --html ms.json)" 'time (ms)'
	equal "$(rows ms.json .median)" '[204524050,204524050,204524050,204524050]'
	for case in '999 (ns) 999' '1000 (us) 1.000' '12345678 (ms) 12.35' '4000000000000 (s) 4000'; do
		timed one.json "[${case%% *}]"
		contains "$(squeezed one.json)" "a time ${case#* } "
	done
}

both_sides_of_a_diff_have_one_unit() {
	timed old.json '[950000]'
	timed new.json '[1900000]'
	table=$(upmc diff -m time,task-clock,cycles old.json new.json | tr -s ' ')
	contains "$table" 'a time 950.0 us 1900 us '
	contains "$table" 'a task-clock 950.0 us 1900 us '
	contains "$table" 'a cycles 950,000 1,900,000 '
	contains "$(upmc diff --csv -m time old.json new.json)" ,950000,1900000,
}

# A call of LENGTH cycles and 2 instructions, in a loop of 9 cycles and 6 instructions.
call() {
	result "$1" "{batch: 1000, work: 2, unit: \"byte\", metrics: [
		{name: \"time\", overhead: 0, counts: [1]},
		{name: \"cycles\", overhead: 9100, loop: 9000, doubt: 50, overlaps: true, counts: [100 + 1000 * $2]},
		{name: \"instructions\", overhead: 6050, loop: 6000, counts: [8050]}]}" \
		'{twice: "2 * instructions", cpi: "cycles / instructions"}'
}

the_loop_is_told() {
	call short.json 9
	contains "$(squeezed short.json)" 'cycles <=9.05 9 - - 9 - <=4.53/byte upper bound'
	equal "$(rows short.json 'select(.metric == "cycles") | [.median, .upper_bound, .loop]')" '[[9,9.05,9]]'
	call longer.json 24
	contains "$(squeezed longer.json)" 'cycles 24 24 - - 24 - 12/byte give or take 9.05'
	call long.json 400
	squeezed long.json | grep -x ' cycles 400 400 - - 400 - 200/byte'
	contains "$(squeezed short.json short.json)" 'cycles <=9.05'
	for name in short longer long; do jq '.benchmarks += .benchmarks' "$name.json" >"$name-twice.json"; done
	contains "$(upmc diff short-twice.json longer-twice.json)" 'worse; judged by an upper bound'
	upmc diff longer-twice.json long-twice.json | grep 'worse$'
}

a_ratio_has_its_parts_on_one_footing() {
	call call.json 32
	equal "$(rows call.json 'select(.samples == null) | [.metric, .median, .note]')" \
		'[["twice",4,null],["cpi",4,"with the loop"],["IPC",0.25,"with the loop"]]'
}

a_metric_without_a_value_says_why() {
	result none.json '{metrics: [{name: "time", overhead: 0, counts: [1]}, {name: "r01", overhead: 0, counts: [0]}]}' \
		'{rate: "time / r01", absent: "cycles"}'
	contains "$(squeezed none.json)" 'rate - r01 counted nothing'
	equal "$(rows none.json 'select(.formula) | [.median, .reason]')" '[[null,"r01 counted nothing"],[null,"cycles was not counted"]]'
}

# tested FILE LEAK
tested() {
	result "$1" "{name: \"a/b/class1\", metrics: [
		{name: \"time\", overhead: 0, counts: [1], evidence: {leak: false, t: 1.25, difference: -0.5, resolution: 2}},
		{name: \"instructions\", overhead: 0, counts: [1],
			evidence: {leak: $2, exact: true, t: null, difference: 3, resolution: 0.25}}]}"
}

verdicts_are_kept() {
	tested 1.json false
	tested 2.json true
	contains "$(squeezed 1.json)" 'a/b no leak found time (ns) -0.500 2 t = 1.2'
	contains "$(upmc report --markdown 1.json)" 'proves nothing'
	"$copy" 2.json copy.json
	equal "$(jq -r '.benchmarks[0].constant_time' copy.json)" leak
	equal "$(rows copy.json '[.verdict, .t, .difference, .resolution]')" \
		'[["no leak found",1.25,-0.5,2],["leak",null,3,0.25]]'
	# A summary of runs has the leak that any of them found.
	contains "$(squeezed 1.json 2.json 1.json)" 'a/b leak '
}

damage_is_named() {
	tested bad.json '"yes"'
	fails_saying '"leak" in benchmarks[0] is neither' upmc report bad.json
	result bad.json '{metrics: [{name: "time", overhead: 1, loop: 2, overlaps: true, counts: [1]}]}'
	fails_saying '"loop" in benchmarks[0] is more than the overhead' upmc report bad.json
}

# Both files are of one program on a Zen 5: chains of multiplications, with 1.1.0's runner and a later one.
a_change_of_method_is_no_regression() {
	old=$data/methods/old.json new=$data/methods/new.json
	rows "$old" 'select(.name == "function/8") | .median' >medians
	rows "$new" 'select(.name == "function/8") | .median' >>medians
	jq -se '(.[1] | min) > 1.2 * (.[0] | max)' medians
	upmc diff "$old" "$new" --fail-above 2% 2>note
	grep 'get the runner.s loop back' note
	upmc diff "$new" "$old" --fail-above 2%
	jq '(.benchmarks[] | select(.name == "function/8") | .metrics[0].counts[]) |= (. * 1.15 | floor)' "$new" >slower.json
	equal "$(upmc diff --json "$old" slower.json --fail-above 2% | jq -r '.rows[] | select(.verdict == "regression") | .name' | sort -u)" function/8
}

for name in quartiles_and_extremes a_tail_needs_ten_samples_beyond_it the_loop_is_told \
	a_row_of_times_has_one_unit both_sides_of_a_diff_have_one_unit \
	a_ratio_has_its_parts_on_one_footing a_metric_without_a_value_says_why verdicts_are_kept \
	damage_is_named a_change_of_method_is_no_regression; do
	check $name $name
done
finish
