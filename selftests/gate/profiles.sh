#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# What "upmc diff" and "upmc report" make of profiles.
. "$UPMC_TEST_SUPPORT/tap.sh"
. "$UPMC_TEST_SOURCE/selftests/gate/data/expect.sh"
. "$UPMC_TEST_SOURCE/selftests/gate/data/chosen.sh"

cd "$tmp" || exit

benchmarks old/run.json arm '{a: 10000}'
benchmarks new/run.json arm '{a: 10300}'
profile old/p.json a 1000 '{same: 6000, gone: 4000}'
profile new/p.json a 700 '{same: 6001, "new<T>": 4299}'

functions() {
	upmc diff --json "$@" | jq -c '[.rows[] | select(.kind == "function") | [.within, .name, .difference, .verdict]]'
}

functions_are_compared_by_the_call() {
	equal "$(functions old new)" '[["a","new<T>",4299,"worse"],["a","gone",-4000,"better"],["a","same",1,"within noise"]]'
	expect 1 'a new<T> 0 4299 +4299' diff old new -f instructions=1%
	contains "$out" 'sampled once in 100 instructions'
	lacks "$out" same
	# shellcheck disable=SC2016 # Markdown
	expect 1 '| a | `new<T>` | 0 | 4299 | +4299 |' diff --markdown old new -f instructions=1%
}

# Inlining moves work between functions.
the_verdict_is_that_of_the_exact_counts() {
	cp -R new inlined
	cp old/run.json inlined
	expect 0 'of 1 compared' diff old inlined -f instructions=0%
	lacks "$out" gone
}

a_small_change_still_has_its_likeliest_place() {
	cp -R new small
	profile small/p.json a 1000 '{same: 6010, gone: 4001}'
	expect 0 'a same 6000 6010 +10 44' diff old small -m instructions
	lacks "$out" gone
}

a_trifle_beside_a_great_change_is_not_named() {
	cp -R new great
	profile great/p.json a 1000 '{same: 90000, gone: 4000, trifle: 100}'
	expect 0 'a same 6000 90,000' diff old great -m instructions
	lacks "$out" trifle
}

a_stale_profile_is_left_out() {
	cp -R new rerun
	benchmarks rerun/run.json arm '{a: 10300}' '.conditions.run = "b"'
	expect 0 'leaving out rerun/p.json' diff old rerun -m instructions
	contains "$out" 'only OLD has a profile'
	lacks "$out" gone
}

a_stale_profile_of_a_whole_run_is_left_out() {
	benchmarks whole-old/run.json arm '{a: 10000}' '.conditions.profiled = "true"'
	benchmarks whole-new/run.json arm '{a: 10300}' '.conditions.profiled = "true"'
	profile whole-old/p.json 'whole run' 1 '{f: 600000}'
	profile whole-new/p.json 'whole run' 1 '{f: 900000}'
	expect 0 'whole run f 600,000 900,000' diff whole-old whole-new -m instructions
	benchmarks whole-new/run.json arm '{a: 10600}'
	expect 0 'leaving out whole-new/p.json' diff whole-old whole-new -m instructions
	lacks "$out" 900,000
}

a_benchmark_of_one_side_has_no_functions() {
	cp -R new renamed
	benchmarks renamed/run.json arm '{a: 10300, b: 5}'
	profile renamed/p.json b 700 '{f: 5}'
	equal "$(functions old renamed)" '[]'
}

profiles_alone_are_judged_by_their_totals() {
	profile first.json 'whole run' 1 '{f: 600000, g: 400000}'
	profile moved.json 'whole run' 1 '{f: 999900, h: 200}'
	profile slower.json 'whole run' 1 '{f: 600000, g: 430000}'
	expect 0 'within noise; sampled once in 100' diff first.json moved.json -f 0%
	expect 1 'FAIL: instructions rose' diff first.json slower.json -f 1%
	contains "$out" 'whole run g 400,000 430,000 +30,000'
	expect 3 'not counted' diff first.json slower.json -m branches
}

a_profile_is_added_to_nothing() {
	profile both/p.json 'whole run' 1 '{f: 600000, g: 400000}'
	profile both/regions.json 'whole run' 1 '{f: 5}' 'del(.conditions.period)'
	expect 0 ' f 600,000 60.0% 6000' report both
	lacks "$out" 'This adds up'
	equal "$(upmc report --json -m instructions both | jq -c '[.rows[] | select(.name == "f") | [.total, .samples, .note]] | sort')" \
		'[[5,null,null],[600000,6000,"sampled once in 100 instructions"]]'
	expect 1 'name one file' report --folded both
	expect 0 'sampled once in 100' report --folded -m instructions both/p.json
	contains "$out" 'whole run;g 400000'
}

a_report_gives_one_call() {
	expect 0 ' new<T> 4299 41.7%' report new
	contains "$out" 'these figures are estimates'
	lacks "$out" 'Nothing was measured'
}

for name in functions_are_compared_by_the_call the_verdict_is_that_of_the_exact_counts \
	a_small_change_still_has_its_likeliest_place a_trifle_beside_a_great_change_is_not_named a_stale_profile_is_left_out \
	a_stale_profile_of_a_whole_run_is_left_out a_benchmark_of_one_side_has_no_functions \
	profiles_alone_are_judged_by_their_totals a_profile_is_added_to_nothing a_report_gives_one_call; do
	check $name $name
done
finish
