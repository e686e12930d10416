#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# The verdicts and exit statuses of "upmc diff", on results with chosen samples.
. "$UPMC_TEST_SUPPORT/tap.sh"
. "$UPMC_TEST_SOURCE/selftests/gate/data/expect.sh"

cd "$tmp" || exit

# result FILE SAMPLES [FILTER]: benchmark "a" has these cycles three times over, and "b" is constant.
result() {
	mkdir -p "$(dirname "$1")"
	jq -n "def benchmark(name; counts): {name: name, batch: 1, metrics: [
			{name: \"time\", overhead: 0, counts: [7, 7, 7]},
			{name: \"cycles\", overhead: 0, counts: (counts + counts + counts)}]};
		{format: \"upmc-result\", version: 1, conditions: {cpu: \"one\", kernel: \"6.1\"},
		 benchmarks: [benchmark(\"a\"; [$2]), benchmark(\"b\"; [50])]} | ${3:-.}" >"$1"
}

result old 1000
result slower 1030

thresholds() {
	expect 0 'a cycles 1000 1000 +0.00% +0.00% to +0.00% 1/1 unchanged' diff old old --fail-above 0
	expect 1 'a cycles 1000 1030 +3.00% +3.00% to +3.00% 1/1 regression' diff old slower --fail-above 2%
	expect 1 regression diff old slower --fail-above ' 2.5 %' --metric CYCLES
	expect 0 worse diff old slower --fail-above 3
	expect 0 worse diff old slower
	expect 0 better diff slower old --fail-above 2%
	expect 0 'OLD time' diff old slower --fail-above 2% --metric time
	result free 0
	expect 1 regression diff free old --fail-above 2%
	for bad in 2,5% -1 nan %; do
		expect 2 percentage diff old slower --fail-above "$bad"
	done
}

noise() {
	result noisy '900, 950, 1030, 1100, 1150'
	expect 0 'within noise' diff old noisy --fail-above 2%
	result outlier '1029, 1030, 1030, 1030, 1030, 1030, 1030, 1030, 1030, 1030, 1031, 9000'
	expect 1 regression diff old outlier --fail-above 2%
}

folders() {
	for median in 960 1000 1040; do
		result "wide/$median.json" "$median"
		result "far/$median.json" $((median + 100))
	done
	result far/regions.json 0 '.benchmarks = []'
	expect 0 '3/1 within noise' diff wide slower --fail-above 2%
	expect 1 '+10.00% +2.00% to +18.00% 3/3 regression' diff wide far/ --fail-above 2%
	expect 0 'a,cycles,worse,,1000,1100,10,8,3,3,2,18,benchmark' diff --csv wide far
}

# incomparable FILTER TEXT
incomparable() {
	result new 1000 "$1"
	expect 3 "$2" diff old new --fail-above 2%
}

cannot_compare() {
	incomparable 'del(.benchmarks[0])' 'the benchmark is missing in NEW'
	incomparable 'del(.benchmarks[0].metrics[1])' 'the event was not counted in NEW'
	incomparable '.benchmarks[0].metrics[1].counts = []' 'no valid samples in NEW'
	incomparable '.benchmarks[0] += {work: 2, unit: "byte"}' 'another amount of work'
	incomparable '.conditions.cpu = "two"' 'different machines: cpu is "one" in old and "two" in new'
	incomparable '.conditions.core_type = "efficiency"' 'same --cpu'
	incomparable '.benchmarks = []' 'new holds no benchmarks'
	expect 3 'not counted in OLD' diff old old --metric branches
	expect 2 'No such file' diff old absent
}

other_changes() {
	result new 1000 '.benchmarks += [.benchmarks[0] | .name = "c"] | .conditions.kernel = "6.12"'
	expect 0 'c cycles - 1000 - - 0/1 added' diff old new --fail-above 2%
	expect 0 'warning: kernel changed from 6.1 to 6.12' diff old new
	result new 1030 'del(.benchmarks[1])'
	expect 1 'cannot compare cycles in 1 of 2' diff old new --fail-above 2%
}

# One disturbed run among five must not hide a doubling.
outlier() {
	for run in 1:1000 2:1003 3:998 4:1001 5:2200; do
		result "calm/${run%:*}.json" "${run#*:}"
		result "doubled/${run%:*}.json" $((2000 + ${run%:*}))
	done
	expect 1 regression diff calm doubled --fail-above 2%
}

less_work_is_no_gain() {
	result whole 1000 '.benchmarks[0].size = 64'
	result half 500 '.benchmarks[0].size = 32'
	expect 3 'cannot compare: another amount of work' diff whole half --fail-above 2%
	expect 1 'regression: another amount of work' diff half whole --fail-above 2%
	expect 0 better diff old half
}

several_metrics() {
	formulas='.formulas = {rate: "1000000 / cycles"}'
	result old 1000 "$formulas"
	result slower 1030 "$formulas"
	expect 0 'a time 7 ns 7 ns' diff old slower -m 'cycles, time' -f 5%
	expect 1 'cycles rose by more than 2% in 1 of 2' diff old slower -m time -f 5% -f ' Cycles = 2%'
	expect 1 'rate fell by more than 1%' diff old slower --fail-below rate=1%
	expect 0 better diff slower old --fail-below rate=1%
	expect 0 'b cycles 50 50' diff old slower -f 2% --filter '^b$'
	expect 3 'no name matches' diff old slower --filter zzz
	expect 2 'regular expression' diff old slower --filter '('
}

# regions FILE TIME INSTRUCTIONS
regions() {
	result "$1" 0 ".benchmarks = [] | .threads = [{tid: 1, name: \"t\", metrics: [\"time\", \"instructions\"]}] |
		.regions = [[$2, $3] | {thread: 0, name: \"r\", calls: 1, total: ., self: ., min: ., max: .}]"
}

regions_are_compared() {
	for run in 1 2 3; do
		regions "before/$run.json" $((100 + run)) 1000
		regions "after/$run.json" $((120 + run)) 1030
	done
	expect 1 'r 1000 1030 +3.00% +3.00% to +3.00%' diff before after -m instructions -f 2%
	expect 3 'needs 3 runs a side' diff before/1.json after/1.json -f 2%
	expect 1 'time rose by more than 2% in 1 of 1 region' diff before after -f 2%
	cp old before/old.json
	cp old after/old.json
	expect 0 'unchanged' diff before after -m time -f 2%
	expect 1 regression diff before after -m time -f 2% --regions
}

# runs FILE SERIES [FILTER]: a command, with a list of runs for each of time and the events.
runs() {
	jq -n "{format: \"upmc-result\", version: 1, benchmarks: [{name: \"c\", runs: true, batch: 1,
		metrics: ({time: [9, 9, 9]} + $2 | to_entries | map({name: .key, overhead: 0, counts: .value}))}]} |
		${3:-.}" >"$1"
}

the_default_sees_every_kind_of_time() {
	same='time: [100, 101, 102], "task-clock": [50, 51, 52], cycles: [20, 20, 20]'
	runs base "{$same}"
	expect 0 'of 3 compared' diff base base -f 2%
	for quantity in time task-clock cycles; do
		runs changed "({$same} | .\"$quantity\"[] *= 3)"
		expect 1 "FAIL: $quantity rose by more than 2% in 1 of 1 command" diff base changed -f 2%
	done
}

directions() {
	formulas='.formulas = {gflops: "flops / time", "ipc:u": "instructions / cycles"}'
	work='instructions: [2000, 2000, 2000], flops: [4000, 4000, 4000]'
	runs fast "{time: [1000, 1001, 1002], cycles: [1000, 1001, 1002], $work}" "$formulas"
	runs slow "{time: [2000, 2001, 2002], cycles: [2000, 2001, 2002], $work}" "$formulas"
	expect 1 'ipc:u fell' diff fast slow -m ipc:u -f 2%
	expect 0 ' better' diff slow fast -m ipc:u -f 2%
	expect 1 'ipc fell' diff fast slow -f ipc=2%
	expect 3 'say which is better' diff fast slow -m gflops -f 2%
	expect 0 ' changed' diff fast slow -m gflops
	expect 1 'gflops fell' diff fast slow --fail-below gflops=2%
	jq '.better = {gflops: "higher"}' slow >told
	expect 1 'gflops fell' diff fast told -m gflops -f 2%
	expect 1 'cycles rose' diff fast slow -f cycles=2% --fail-below cycles=2%
	expect 1 'cycles fell' diff slow fast --fail-below cycles=2% -f cycles=2%
	expect 1 'more than 2%' diff fast slow -f cycles=2% -f cycles=500%
}

formulas_must_agree() {
	runs whole '{n: [400, 400, 400]}' '.formulas = {m: "n * 1"}'
	runs quarter '{n: [400, 400, 400]}' '.formulas = {m: "n / 4"}'
	expect 0 '3/3 unchanged' diff whole whole -m m -f 2%
	expect 3 'different formulas' diff whole quarter -m m -f 2%
	expect 1 'differ in the formula of m' report --summary whole quarter
}

a_large_change_is_never_noise() {
	runs low '{instructions: [1000, 1000, 1000, 1000]}'
	runs tied '{instructions: [1000, 100000, 100000, 100000]}'
	expect 3 'UNDECIDED: instructions needs more runs' diff low tied -m instructions -f 2%
	expect 0 'within noise' diff low tied -m instructions -f 10000%
}

outliers_are_told() {
	runs even '{instructions: [range(10) | 1000], time: [range(10) | 1000 + .]}'
	runs spiky '{instructions: [range(8) | 1000], time: [range(8) | 1000 + .]}' \
		'.benchmarks[0].metrics[].counts += [100000, 100000]'
	expect 3 '10/8 undecided' diff even spiky -m instructions -f 1%
	expect 0 '10/8 within noise; 2 outliers left out' diff even spiky -m time -f 1%
}

only_what_repeats_is_exact() {
	for event in instructions instructions:uk; do
		runs one "{\"$event\": [1000]}"
		runs more "{\"$event\": [1030]}"
		expect 3 '+3.00% - 1/1 undecided' diff one more -m "$event" -f 2%
		runs two "{\"$event\": [1000, 1000]}"
		runs twice "{\"$event\": [1030, 1030]}"
		expect 1 '+3.00% to +3.00% 2/2 regression' diff two twice -m "$event" -f 2%
	done
	expect 3 undecided diff one more -m instructions:uk -f 5%
	sed -i 's/:uk//' one more
	expect 0 'within threshold' diff one more -m instructions -f 5%
}

# A run's samples share the state of the machine, which the next run does not.
one_run_by_time_fails_only_if_far_off() {
	result first '1000, 1001, 1002, 1003'
	result second '1300, 1301, 1302, 1303'
	result third '3000, 3001, 3002, 3003'
	expect 3 'needs 3 runs a side' diff first second -f 2%
	expect 1 regression diff first third -f 2%
	sed -i 's/cycles/instructions/' first second
	expect 1 regression diff first second -m instructions -f 2%
}

a_dead_event_passes_no_gate() {
	runs dead '{"cache-misses": [0, 0, 0], "major-faults": [0, 0, 0]}' '.formulas = {m: "2 * cache-misses"}'
	runs live '{"cache-misses": [5, 5, 5]}'
	expect 3 'counted nothing' diff dead dead -m cache-misses -f 2%
	expect 3 'counted nothing' diff dead dead -m m -f 2%
	expect 3 'counted nothing' diff live dead -m cache-misses -f 2%
	expect 0 PASS diff dead dead -m major-faults -f 2%
}

lists_as_people_type_them() {
	runs both '{"cycles:u": [5, 5, 5], branches: [6, 6, 6]}'
	for list in 'cycles:u branches' 'cycles : u; "Branches",' "$(printf 'cycles:u\r\nbranches\r\n')"; do
		equal "$(upmc diff --json both both -m "$list" | jq -c '[.rows[].metric]')" '["cycles:u","branches"]'
	done
}

pairings_are_told() {
	runs here '{}' '.conditions.host = "a"'
	runs there '{}' '.conditions.host = "b" | .benchmarks[0].name = "d"'
	expect 0 'OLD is c' diff here there
	contains "$out" 'warning: host changed from a to b'
	equal "$(upmc diff --json here there | jq -c '.rows[0] | [.old_name, .name]')" '["c","d"]'
}

# ends_with TEXT ARGUMENT...: a comment starts with it instead.
ends_with() {
	text=$1
	shift
	for format in '' --html; do
		upmc diff ${format:+"$format"} "$@" >page || :
		contains "$(grep -v -e '^$' -e '^</' page | tail -n 1)" "$text"
	done
	contains "$(upmc diff --markdown "$@" | head -n 1)" "$text"
}

one_line_closes_each_format() {
	result old 1000
	result slower 1030
	result other 1000 '.conditions.cpu = "two"'
	ends_with 'PASS: nothing got worse' old old -f 2%
	ends_with 'FAIL: cycles rose' old slower -f 2%
	ends_with 'UNDECIDED: cannot compare different machines' old other -f 2%
	expect 1 'upmc diff: FAIL: cycles rose' diff --csv old slower -f 2%
	runs low '{time: [100, 104, 108]}'
	runs high '{time: [101, 105, 109]}'
	expect 0 'could hide a change of 8.7%' diff low high -f 2%
}

for_programs() {
	result old 1000
	result slower 1030
	equal "$(upmc diff --json old slower -f 2 | jq -c '[.status, .verdict, .rows[1].change_percent]')" '[1,"fail",3]'
	expect 0 'a,cycles,worse,,1000,1030,3,0,1,1' diff --csv old slower
}

check a_regression_exceeds_the_threshold thresholds
check a_regression_exceeds_the_noise noise
check runs_in_a_folder_widen_the_noise folders
check what_cannot_be_compared_has_its_own_status cannot_compare
check other_changes_are_shown other_changes
check an_outlier_hides_nothing outlier
check less_work_is_no_gain less_work_is_no_gain
check metrics_have_their_own_thresholds several_metrics
check regions_are_compared regions_are_compared
for name in the_default_sees_every_kind_of_time directions formulas_must_agree a_large_change_is_never_noise \
	outliers_are_told only_what_repeats_is_exact one_run_by_time_fails_only_if_far_off a_dead_event_passes_no_gate \
	lists_as_people_type_them pairings_are_told one_line_closes_each_format; do
	check $name $name
done
check json_and_csv_have_the_verdicts for_programs
finish
