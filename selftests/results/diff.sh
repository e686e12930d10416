#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# The verdicts and exit statuses of "upmc diff", on results with chosen samples.
. ../support/tap.sh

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
	expect 0 'a 1000 1000 +0.00% 0.00% 1/1 within noise' old old --fail-above 0
	expect 1 'a 1000 1030 +3.00% 0.00% 1/1 regression' old slower --fail-above 2%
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
	expect 1 '+10.00% 8.00% 3/3 regression' wide far/ --fail-above 2%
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

for_programs() {
	equal "$(upmc diff --json old slower -f 2 | jq -c '[.status, .rows[0].change_percent]')" '[1,3]'
	expect 0 'a,cycles,worse,,1000,1030,3,0,1,1' --csv old slower
}

check a_regression_exceeds_the_threshold thresholds
check a_regression_exceeds_the_noise noise
check runs_in_a_folder_widen_the_noise folders
check what_cannot_be_compared_has_its_own_status cannot_compare
check other_changes_are_shown other_changes
check json_and_csv_have_the_verdicts for_programs
finish
