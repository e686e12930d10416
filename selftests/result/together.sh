#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# --baseline and --sort of "upmc report", across the files of a folder.
. "$UPMC_TEST_SUPPORT/tap.sh"

# Each test gets a folder of its own.
enter() {
	cd "$(mktemp -d "$tmp/XXXXXX")"
	mkdir r
	second=10
}

# run FILE NAME NS [FILTER]: a run of one benchmark, later than those before it
run() {
	second=$((second + 1))
	jq -n "{format: \"upmc-result\", version: 1,
		conditions: {program: \"p\", run: \"$1\", cpu: \"one\", date: \"2020-01-01T00:00:${second}Z\"},
		benchmarks: [{name: \"$2\", batch: 1, metrics: [{name: \"time\", overhead: 0, counts: [$3]}]}]} | ${4:-.}" >"r/$1.json"
}

# multiples ARGUMENT...: each row's name and multiple, with a bar before each table
multiples() {
	upmc report "$@" | awk '/^BENCHMARK/ { print "|" } / time \(/ { print $1, $(NF - 3) }' | xargs
}

# rows FILTER ARGUMENT...
rows() {
	filter=$1
	shift
	upmc report --json "$@" | jq -c "[.rows[] | $filter]"
}

three() {
	enter
	run 3 a 100
	run 1 b 300
	run 2 c 50
}

one_table_in_the_order_of_the_runs() {
	three
	equal "$(multiples -B a r)" '| a 1.00x b 3.00x c 0.50x'
	equal "$(rows '[.file, .relative]' -B a r)" '[["r/1.json",3],["r/2.json",0.5],["r/3.json",1]]'
	equal "$(upmc report r | grep -c ^BENCHMARK)" 3
	equal "$(multiples -B a --per-thread r)" '| b 3.00x | c 0.50x | a 1.00x'
}

commands_are_held_against_each_other() {
	enter
	for name in a b c; do upmc stat -r 3 -e '' -n "$name" -o r/ true; done
	upmc report -B a r >table
	equal "$(grep -c ^BENCHMARK table)" 1
	equal "$(grep -cE '^[abc] .* [0-9.]+x +3 runs$' table)" 3
}

sorting_crosses_files() {
	three
	equal "$(multiples -B a --sort time r)" '| b 3.00x a 1.00x c 0.50x'
	equal "$(upmc report --sort time r | awk '/ time \(/ { print $1 }' | xargs)" 'b a c'
	equal "$(rows .file --sort time r)" '["r/1.json","r/3.json","r/2.json"]'
}

a_filter_may_hide_the_baseline() {
	three
	equal "$(multiples -B a --filter '^b$' r)" '| b 3.00x'
}

sweeps_meet_by_size() {
	enter
	run 1 a/8 10
	run 2 a/64 100
	run 3 b/64 200
	run 4 b/512 200
	equal "$(multiples -B a r)" '| a/8 1.00x a/64 1.00x b/64 2.00x b/512 -'
}

# apart FILTER KEY
apart() {
	enter
	run 1 a 100
	run 2 b 300 "$1"
	equal "$(multiples -B a r 2>said)" '| a 1.00x | b -'
	grep "different machines .* r/1.json and r/2.json differ in $2" said
	equal "$(rows '[.name, .relative]' -B a --sort time r)" '[["a",1],["b",null]]'
}

machines_stay_apart() {
	apart '.conditions.cpu = "another"' cpu
	apart '.conditions.emulator = "QEMU"' emulator
	enter
	run 1 a 100 '.conditions.core_type = "unknown"'
	run 2 b 100 '.conditions.core_type = "big"'
	run 3 c 100 '.conditions.core_type = "small"'
	equal "$(multiples -B a r)" '| a 1.00x | b - | c -'
}

repeated_runs_give_their_median() {
	enter
	run 1 a 100
	run 2 a 900
	run 3 a 200
	run 4 b 400
	equal "$(rows 'select(.name == "b") | .relative' -B a r)" '[2]'
	upmc report -B a r | grep '^b .* 2.00x '
}

a_doubtful_baseline_is_not_shared() {
	enter
	run 1 a 100 '.labels.commit = "x"'
	run 2 a 200 '.labels.commit = "y"'
	run 3 b 400
	equal "$(multiples -B a r 2>said)" '| a 1.00x | a 1.00x | b -'
	grep 'r/3.json has no baseline' said
	upmc report -B a --pool commit r | grep '^b .* 2.67x '
	rm r/2.json
	run 1 a 100 '.conditions.flaw = "was killed"'
	equal "$(multiples -B a r 2>said)" '| b - a 1.00x'
	grep 'r/3.json has no baseline' said
}

the_heading_holds_for_all() {
	enter
	run 1 a 100 '.labels = {os: "x", kind: "old", cc: "y"} | .conditions.flaw = "was killed"'
	run 2 b 300 '.labels = {os: "x", kind: "new", cc: "y"}'
	equal "$(upmc report --sort time r | head -n 4)" 'r/1.json and 1 more
The run in r/1.json is not whole: it was killed
CPU: one
os: x, cc: y'
}

for name in one_table_in_the_order_of_the_runs sorting_crosses_files \
	a_filter_may_hide_the_baseline sweeps_meet_by_size machines_stay_apart repeated_runs_give_their_median \
	a_doubtful_baseline_is_not_shared the_heading_holds_for_all; do
	check $name $name
done
if [ "$UPMC_TEST_BOOT" = tsan ]; then
	skip commands_are_held_against_each_other 'TSan cannot follow the clone() of upmc stat'
else
	check commands_are_held_against_each_other commands_are_held_against_each_other
fi
finish
