#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# What makes one run, and a whole one, from the recorders to "upmc diff" and "upmc report".
. "$UPMC_TEST_SUPPORT/tap.sh"
. "$UPMC_TEST_SOURCE/selftests/gate/data/expect.sh"

job=$PWD/helpers/job
export UPMC_EVENTS=page-faults

# in_new_folder COMMAND...
in_new_folder() {
	cd "$(mktemp -d -p "$tmp")"
	"$@"
}

# regions FOLDER PAGES [VARIABLE=VALUE]...: three runs.
regions() {
	folder=$1 pages=$2
	shift 2
	for _ in 1 2 3; do
		env UPMC_OUTPUT="$folder" "$@" "$job" regions "$pages" || :
	done
}

# bench PROGRAM OUTPUT PAGES [OPTION]...
bench() {
	program=$1 output=$2 pages=$3
	shift 3
	"$program" bench "$pages" -n 3 -w 1 -o "$output" "$@" >/dev/null
}

# gate STATUS TEXT [ARGUMENT]...
gate() {
	wanted=$1 part=$2
	shift 2
	expect "$wanted" "$part" diff old new -m page-faults -f 20% "$@"
}

namesakes_go_by_their_programs() {
	for name in zlib lz4 renamed; do cp "$job" "$name"; done
	bench ./zlib old/ 400 -r 3
	bench ./renamed new/ 400 -r 3
	gate 0 'work 100 100'
	rm -r new
	bench ./lz4 old/ 40 -r 5
	bench ./lz4 new/ 40 -r 5
	bench ./zlib new/ 1200 -r 3
	gate 1 'work (zlib) 100 300'
	contains "$out" 'work (lz4) 10 10'
	equal "$(upmc report --summary --json old | jq -c '[.rows[] | select(.metric != "time" and .median > 1) | [.name, .median]]')" \
		'[["work (lz4)",10],["work (zlib)",100]]'
}

children_are_parts_of_a_run() {
	regions old 1000 WORKERS=4
	regions new 500 WORKERS=16
	gate 1 '3/3 regression'
	expect 0 'This adds up 3 runs' report new
	equal "$(upmc report --latest --json new | jq '.rows[0].calls')" 64
}

# Those files name only the ID of the parent, which in a container is the same in each run.
children_of_released_files_find_their_parents() {
	for day in 1 2 3; do
		for process in 'pid: "7"' 'pid: "8", parent: "7"' 'pid: "9", parent: "8"'; do
			jq -n "{format: \"upmc-result\", version: 1, conditions: {date: \"2020-01-0${day}T00:00:00Z\", $process},
				threads: [{tid: 1, name: \"t\", metrics: [\"time\"]}],
				regions: [[$day] | {thread: 0, name: \"r\", calls: 1, total: ., self: ., min: ., max: .}]}" \
				>"$(mktemp -p . --suffix .json)"
		done
	done
	expect 0 'r 6 ns 6 ns +0.00% -100.00% to +100.00% 3/3' diff . .
}

# ranks FOLDER PAGES RANK...
ranks() {
	folder=$1 pages=$2
	shift 2
	for rank; do
		PMI_RANK=$rank UPMC_OUTPUT=$folder "$job" regions "$pages"
	done
}

ranks_are_parts_of_a_run() {
	for _ in 1 2 3; do
		ranks old 1000 0 1
		ranks new 500 5 4 3 2 1 0
		ranks fewer 1000 0
	done
	gate 1 '3/3 regression'
	expect 3 'has fewer ranks' diff old fewer -m page-faults -f 20%
	PMI_RANK=0 bench "$job" a/ 400
	PMI_RANK=1 bench "$job" a/ 800
	expect 0 'work, rank 1 200 200' diff a a -m page-faults
}

a_side_holds_one_commit() {
	regions old 400 UPMC_LABELS=commit=a
	regions new 400 UPMC_LABELS=commit=a
	regions new 2000 UPMC_LABELS=commit=b
	gate 3 'NEW mixes runs that differ in commit ('
	for format in --csv --folded --markdown; do
		expect 0 'differ in commit (a and b)' report "$format" new
		contains "$out" 'adds up 6 runs'
	done
	regions same 400 UPMC_LABELS=commit=c
	regions same 400 UPMC_LABELS=commit=d
	expect 0 '3/6' diff old same -m page-faults -f 20% --pool commit
}

a_side_holds_one_build() {
	regions old 400
	regions new 400
	for file in new/*; do :; done
	jq '.conditions.build |= "0" + .' "$file" >new/rebuilt.json
	gate 3 'differ in build'
	gate 0 PASS --pool build
}

a_copied_baseline_is_not_counted_again() {
	regions new 400
	regions new 400
	cp -r new old
	gate 0 6/6
	regions new 2000
	gate 1 '6/3 regression'
	contains "$out" 'also in old'
}

broken_regions_are_no_gain() {
	regions old 4000
	for spoilt in 'cut:was cut short' 'fail:exited with status 1' 'kill:was last flushed' 'thread:other threads did'; do
		rm -rf new
		regions new 4000 SPOIL="${spoilt%:*}"
		gate 3 "${spoilt#*:}"
	done
}

a_failure_is_told_or_ignored() {
	regions old 400 SPOIL=fail
	regions new 400 SPOIL=fail
	gate 0 PASS --ignore-failure
	for format in --csv --folded --html; do
		expect 0 'not whole' report "$format" new
	done
}

a_flush_may_end_a_whole_run() {
	regions old 400 SPOIL=flush
	regions new 400 SPOIL=flush
	gate 0 3/3
	regions new 400 SPOIL=kill
	gate 3 '3 runs of NEW are not whole'
}

a_killed_program_leaves_the_baseline() {
	bench "$job" old 400
	SPOIL='kill' bench "$job" old 400 || :
	bench "$job" new 2000
	gate 1 'work 100 500'
	bench "$job" new 400
	SPOIL='kill' bench "$job" new 2000 || :
	gate 3 'new is stale'
	bench "$job" new 400
	gate 0 PASS
}

a_summary_leaves_out_failed_runs() {
	upmc stat -r 3 -n job -o runs/ "$job" plain 4000
	upmc stat -r 2 -n job -o runs/ "$job" plain 4000
	SPOIL=fail fails upmc stat -r 9 -n job -o runs/ "$job" plain 4000
	upmc report --summary --json runs >summary
	equal "$(jq -c '[.rows[] | select(.metric == "time") | [.samples, .flaw]]' summary)" '[[5,null],[0,"exited with status 1"]]'
	jq -e '.rows[1].min > 4000' summary
	expect 0 'exited with status 1' report runs
}

for name in namesakes_go_by_their_programs children_are_parts_of_a_run children_of_released_files_find_their_parents \
	ranks_are_parts_of_a_run a_side_holds_one_commit a_side_holds_one_build a_copied_baseline_is_not_counted_again \
	broken_regions_are_no_gain a_failure_is_told_or_ignored a_flush_may_end_a_whole_run \
	a_killed_program_leaves_the_baseline a_summary_leaves_out_failed_runs; do
	check $name in_new_folder $name
done
check no_spoilt_run_passes python3 "$UPMC_TEST_SOURCE/selftests/gate/data/spoil.py" "$tmp" "$job"
finish
