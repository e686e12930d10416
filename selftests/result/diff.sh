#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# The verdicts and exit statuses of "upmc diff", on results with chosen samples.
. "$UPMC_TEST_SUPPORT/tap.sh"

cd "$tmp" || exit

# result FILE SAMPLES [FILTER]: benchmark "a" has these cycles, and "b" is constant.
result() {
	mkdir -p "$(dirname "$1")"
	jq -n "def benchmark(name; counts): {name: name, batch: 1, metrics: [
			{name: \"time\", overhead: 0, counts: [7]}, {name: \"cycles\", overhead: 0, counts: counts}]};
		{format: \"upmc-result\", version: 1, conditions: {cpu: \"one\", kernel: \"6.1\"},
		 benchmarks: [benchmark(\"a\"; [$2]), benchmark(\"b\"; [50])]} | ${3:-.}" >"$1"
}

# expect STATUS TEXT ARGUMENT...
expect() {
	expected=$1 text=$2 status=0
	shift 2
	out=$(upmc diff "$@" 2>&1) || status=$?
	contains "$(echo "$out" | tr -s ' ')" "$text"
	equal "$status" "$expected"
}

result old 1000
result slower 1030

thresholds() {
	expect 0 'a 1000 1000 +0.00% +0.00% to +0.00% 1/1 within noise' old old --fail-above 0
	expect 1 'a 1000 1030 +3.00% +3.00% to +3.00% 1/1 regression' old slower --fail-above 2%
	expect 1 regression old slower --fail-above ' 2.5 %' --metric CYCLES
	expect 0 worse old slower --fail-above 3
	expect 0 worse old slower
	expect 0 better slower old --fail-above 2%
	expect 0 'OLD ns' old slower --fail-above 2% --metric time
	result free 0
	expect 1 regression free old --fail-above 2%
	for bad in 2,5% -1 nan %; do
		expect 2 percentage old slower --fail-above "$bad"
	done
}

noise() {
	result noisy '900, 950, 1030, 1100, 1150'
	expect 0 'within noise' old noisy --fail-above 2%
	result outlier '1029, 1030, 1030, 1030, 1030, 1030, 1030, 1030, 1030, 1030, 1031, 9000'
	expect 1 regression old outlier --fail-above 2%
}

folders() {
	for median in 960 1000 1040; do
		result "wide/$median.json" "$median"
		result "far/$median.json" $((median + 100))
	done
	result far/regions.json 0 '.benchmarks = []'
	expect 0 '3/1 within noise' wide slower --fail-above 2%
	expect 1 '+10.00% +2.00% to +18.00% 3/3 regression' wide far/ --fail-above 2%
	expect 0 'a,cycles,worse,,1000,1100,10,8,3,3,2,18,benchmark' --csv wide far
}

# incomparable FILTER TEXT
incomparable() {
	result new 1000 "$1"
	expect 3 "$2" old new --fail-above 2%
}

cannot_compare() {
	incomparable 'del(.benchmarks[0])' 'the benchmark is missing in NEW'
	incomparable 'del(.benchmarks[0].metrics[1])' 'the event was not counted in NEW'
	incomparable '.benchmarks[0].metrics[1].counts = []' 'no valid samples in NEW'
	incomparable '.benchmarks[0] += {work: 2, unit: "byte"}' 'another amount of work'
	incomparable '.conditions.cpu = "two"' 'different machines: cpu is "one" in old and "two" in new'
	incomparable '.conditions.core_type = "efficiency"' 'same --cpu'
	incomparable '.benchmarks = []' 'new holds no benchmarks'
	expect 3 'not counted in OLD' old old --metric branches
	expect 2 'No such file' old absent
}

other_changes() {
	result new 1000 '.benchmarks += [.benchmarks[0] | .name = "c"] | .conditions.kernel = "6.12"'
	expect 0 'c - 1000 - - 0/1 added' old new --fail-above 2%
	expect 0 'warning: kernel changed from 6.1 to 6.12' old new
	result new 1030 'del(.benchmarks[1])'
	expect 1 'cannot compare cycles in 1 of 2' old new --fail-above 2%
}

# One disturbed run among five must not hide a doubling.
outlier() {
	for run in 1:1000 2:1003 3:998 4:1001 5:2200; do
		result "calm/${run%:*}.json" "${run#*:}"
		result "doubled/${run%:*}.json" $((2000 + ${run%:*}))
	done
	expect 1 regression calm doubled --fail-above 2%
}

less_work_is_no_gain() {
	result whole 1000 '.benchmarks[0].size = 64'
	result half 500 '.benchmarks[0].size = 32'
	expect 3 'cannot compare: another amount of work' whole half --fail-above 2%
	expect 1 'regression: another amount of work' half whole --fail-above 2%
	expect 0 better old half
}

several_metrics() {
	formulas='.formulas = {rate: "1000000 / cycles"}'
	result old 1000 "$formulas"
	result slower 1030 "$formulas"
	expect 0 'a time 7 7' old slower -m 'cycles, time' -f 5%
	expect 1 'cycles rose by more than 2% in 1 of 2' old slower -m time -f 5% -f ' Cycles = 2%'
	expect 1 'rate fell by more than 1%' old slower --fail-below rate=1%
	expect 0 better slower old --fail-below rate=1%
	expect 0 'b 50 50' old slower -f 2% --filter '^b$'
	expect 3 'no name matches' old slower --filter zzz
	expect 2 'regular expression' old slower --filter '('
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
	expect 1 'r 1000 1030 +3.00%' before/1.json after/1.json -m instructions -f 2%
	expect 3 'needs 3 runs a side' before/1.json after/1.json -f 2%
	expect 1 'time rose by more than 2% in 1 of 1 regions' before after -f 2%
	cp old before/old.json
	cp old after/old.json
	expect 0 'within noise' before after -m time -f 2%
	expect 1 regression before after -m time -f 2% --regions
}

for_programs() {
	result old 1000
	result slower 1030
	equal "$(upmc diff --json old slower -f 2 | jq -c '[.status, .rows[0].change_percent]')" '[1,3]'
	expect 0 'a,cycles,worse,,1000,1030,3,0,1,1' --csv old slower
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
check false_alarms_are_rare_and_power_grows python3 "$UPMC_TEST_SOURCE/selftests/result/data/rates.py" "$tmp"
check json_and_csv_have_the_verdicts for_programs
finish
