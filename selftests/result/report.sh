#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# "upmc report", and the reading of result files.
. "$UPMC_TEST_SUPPORT/tap.sh"

stored=data/formats/1.json
export UPMC_EVENTS=ticks

# released_columns CSV: keeps as many columns as that file has. 1.0.0, with its 26, did not escape
# a slash in a path, so that two regions could have the same one.
released_columns() {
	PYTHONUTF8=1 python3 -c 'import csv, sys
width = len(next(csv.reader(open(sys.argv[1]))))
writer = csv.writer(sys.stdout, lineterminator="\n")
for row in csv.reader(sys.stdin):
    if width == 26:
        row[5] = row[5].replace("\\/", "/")
    writer.writerow(row[:width])' "$1"
}

# Each released format has a file here and the rows that it must give. Never change either.
released_format() {
	upmc report --csv --per-thread - <"$1" | released_columns "${1%.json}.csv" | diff "${1%.json}.csv" -
	upmc report --bars "$1"
}

# Each release has a file here that it wrote. A copy of it lacks nothing, and differs in nothing.
written_by_release() {
	released_format "data/released/$1.json"
	./helpers/copy "data/released/$1.json" "$tmp/copy.json"
	jq -e --slurpfile old "data/released/$1.json" '. as $new | $old[0] | del(.version) |
		[paths(scalars) as $path | getpath($path) == ($new | getpath($path))] | all' "$tmp/copy.json"
}

# edited FILTER: the stored file, changed by jq.
edited() {
	jq "$1" "$stored" >"$tmp/edited.json"
	echo "$tmp/edited.json"
}

# rows FILTER ARGUMENT...
rows() {
	filter=$1
	shift
	upmc report --json "$@" | jq -c "[.rows[] | $filter]"
}

two_threads='.threads = [{tid: 1, name: "a", metrics: ["time", "branches", "branch-misses"]}] |
	.threads += [.threads[0] | .tid = 2] | .benchmarks = [] | .regions = [
	{thread: 0, name: "small", calls: 1, total: [9, 10, 1], self: [9, 10, 1], min: [9, 10, 1], max: [9, 10, 1]},
	{thread: 0, name: "big", calls: 2, total: [4, 100, 5], self: [4, 90, 5], min: [1, 40, 2], max: [3, 60, 3]},
	{thread: 1, name: "big", calls: 1, total: [2, 300, 45], self: [2, 7, 1], min: [2, 300, 45], max: [2, 300, 45]}]'

merging() {
	file=$(edited "$two_threads")
	big='select(.name == "big" and .metric == "branches") | [.calls, .total, .self, .min, .max]'
	equal "$(rows "$big" "$file")" '[[3,400,97,40,300]]'
	equal "$(rows "$big" "$file" "$file")" '[[6,800,194,40,300]]'
	equal "$(rows "$big" --per-thread "$file")" '[[2,100,90,40,60],[1,300,7,300,300]]'
	equal "$(rows 'select(.metric == "branch-miss%") | .total' "$file")" '[10,12.5]'
	contains "$(upmc report "$file" | tr -s ' ')" 'big 2 3 6 ns 400 50 12.50 6 ns 1 ns 3 ns'
}

sorting() {
	file=$(edited "$two_threads")
	order='select(.kind == "region" and .metric == "time") | .name'
	equal "$(rows "$order" --sort time "$file")" '["small","big"]'
	equal "$(rows "$order" --sort ' Branches,' "$file")" '["big","small"]'
	fails_saying 'has time and the events cycles,instructions' upmc report --sort cyc "$stored"
	equal "$(rows 'select(.metric == "IPC" and .median) | .name' --sort cycles "$stored")" '["spin/8","spin/4"]'
}

statistics() {
	file=$(edited '.benchmarks[0] |= (.batch = 10 | .metrics[0] |=
		(.overhead = 50 | .counts = [550, 150, 350, 250, 450] | .switched = [0]))')
	equal "$(rows '[.min, .median, .p90, .max, .spread, .per_unit, .switched]' "$file" | jq -c '.[0]')" \
		'[10,30,46,50,20,7.5,1]'
}

charts() {
	contains "$(LC_ALL=C.UTF-8 upmc report --bars "$stored")" '████████████████████'
	contains "$(LC_ALL=C upmc report --bars "$stored")" HISTOGRAM
	contains "$(script -qec "upmc report $stored" /dev/null </dev/null)" HISTOGRAM
	piped=$(upmc report "$stored")
	lacks "$piped" HISTOGRAM
}

names_stay_text() {
	export UPMC_OUTPUT="$tmp/names"
	odd=$(printf '=1+1,"q"\033[2J\nx')
	./helpers/script visit "$odd" visit "$(printf 'caf\351')" visit 'größe' count "$odd" time "$odd" label "$odd"
	equal "$(jq -j '.regions[0].name' "$UPMC_OUTPUT"/*)" "$odd"
	equal "$(upmc report --json "$UPMC_OUTPUT" | jq -j '.rows[0].name')" "$odd"
	contains "$(upmc report --csv "$UPMC_OUTPUT")" "$(printf ',"'\''=1+1,""q""\\x1b[2J\nx",')"
	upmc report --per-thread "$UPMC_OUTPUT" >"$tmp/table"
	equal "$(grep -cF '=1+1,"q"\x1b[2J\x0ax' "$tmp/table")" 4
	grep -F 'caf\xe9' "$tmp/table"
	grep größe "$tmp/table"
}

wide_counts() {
	file=$(edited '.regions[0].total[1] = "18446744073709551615" | .regions[0].self[1] = "SELF"')
	sed -i 's/"SELF"/9007199254740993/' "$file"
	contains "$(upmc report --csv --per-thread "$file")" ,18446744073709551615,9007199254740993,
	./helpers/copy "$file" "$tmp/copy.json"
	original=$(upmc report --csv -t - <"$file")
	equal "$(upmc report --csv -t - <"$tmp/copy.json")" "$original"
	fails_saying 'more than 64 bits' upmc report "$file" "$file"
}

later_additions() {
	file=$(edited '.new = [1] | .regions[].new = {} | .benchmarks[].metrics[].new = 2')
	original=$(upmc report --csv - <"$stored")
	equal "$(upmc report --csv - <"$file")" "$original"
}

refused() {
	fails_saying "$2" upmc report "$1"
}

truncated() {
	for size in $(seq 1 13 $(($(wc -c <"$stored") - 2))); do
		head -c "$size" "$stored" | refused - 'standard input is truncated'
	done
}

bad_files() {
	refused "$(edited '.version = 2')" 'newer format 2'
	refused "$(edited 'del(.format)')" 'not a upmc result file'
	refused "$(edited '.regions[1].parent = 1')" '"parent" in regions[1] is not an earlier region'
	refused "$(edited '.regions[].thread = 9')" '"thread" in regions[0]'
	refused "$(edited '.regions[0].min = [1]')" 'one count per metric'
	refused "$(edited '.regions[0].calls = -1')" '"calls" in regions[0] is not an exact count'
	refused "$(edited '.benchmarks[1].batch = 0')" '"batch" in benchmarks[1] is 0'
	refused "$(edited '.benchmarks[0].metrics[0].switched = [999]')" 'sample that is not there'
	refused "$(edited 'del(.timers[0].name)')" '"name" in timers[0] is missing'
	refused "$0" 'not valid JSON: line 1'
	refused /dev/null 'is empty'
	refused "$tmp/absent" 'No such file'
	mkdir "$tmp/nothing"
	refused "$tmp/nothing" 'has no .json file'
	truncate -s 1025M "$tmp/huge"
	refused "$tmp/huge" 'not valid JSON'
}

for file in data/formats/*.json; do
	check "format_$(basename "$file" .json)_still_opens" released_format "$file"
done
releases=$(sed 's/#.*//' "$UPMC_TEST_SOURCE/tools/packaging/released")
for commit in $releases; do
	check "a_file_of_release_${commit}_opens_whole" written_by_release "$commit"
done
check threads_and_files_add_up merging
check the_greatest_comes_first sorting
check figures_come_from_the_samples statistics
check charts_are_for_terminals charts
check names_stay_text names_stay_text
check counts_keep_64_bits wide_counts
check unknown_members_are_passed_over later_additions
check a_truncated_file_is_called_that truncated
check bad_files_name_their_fault bad_files
finish
