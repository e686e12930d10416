#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# PROFILE=1, against loops of known length.
. "$UPMC_TEST_SUPPORT/tap.sh"
. "$UPMC_TEST_SOURCE/selftests/project/data/project.sh"

loops=upmc/selftests/project/data/loops.c

# per_call PROFILE PATH
per_call() {
	upmc report --json -m instructions "$1" | jq --arg path "$2" '[.rows[] | select(.path == $path) | .total / .calls] | add // 0'
}

# Its regions hold counters all the while, and write their files elsewhere.
a_whole_run() {
	for side in old:10000 new:25000; do
		ends_with 0 GUEST="$1" SRC="$loops" CFLAGS="-DPLANTED=${side#*:}" PROFILE=1 OUT="$1/${side%:*}" UPMC_OUTPUT=regions
	done
	cd "$1"
	is_near "$(per_call old 'whole run/steady')" 2000000 1
	is_near "$(per_call new 'whole run/planted')" 250000 5
	contains "$(upmc report new)" 'sampled once in 997 instructions'
	lacks "$(upmc report new)" busybox
	is_near "$(per_call new/regions both)" 225000 0.1
	equal "$(jq -r .conditions.profiled new/regions/*.json)" true
	exits 1 upmc diff --json old new --fail-above 1%
	# What the library takes to write the regions varies with their times, so its functions may differ too.
	equal "$(jq -c '[.rows[] | select(.kind == "function")][0] | [.name, .verdict]' out)" '["planted","worse"]'
	equal "$(jq -r '.rows[] | select(.name == "steady") | .verdict' out)" 'within noise'
	is_near "$(jq '.rows[] | select(.name == "planted") | .difference' out)" 150000 5
}

benchmarks_are_profiled_by_the_call() {
	set -- GUEST="$1" SRC="$loops" CFLAGS='-DBENCH -DPLANTED=6000' OUT="bench-$1"
	ends_with 0 "$@" PROFILE=1 ARGS='--samples 3 --output sampled.json'
	ends_with 0 "$@" ARGS='--samples 3 --output plain.json'
	cd "${4#OUT=}"
	for profile in *.profile.json; do
		is_near "$(per_call "$profile" "$(printf 'both\t<of them>/steady')")" 200000 0.5
		is_near "$(per_call "$profile" "$(printf 'both\t<of them>/planted')")" 6000 5
		is_near "$(per_call "$profile" paused/steady)" 200000 0.5
		equal "$(per_call "$profile" paused/unmeasured)" 0
	done
	# Perf is off while the runner measures.
	exits 0 upmc diff --json plain.json sampled.json -m instructions,time --fail-above instructions=0% --fail-above time=1%
	equal "$(jq -c '[.rows[] | select(.metric == "instructions") | .difference]' out)" '[0,0]'
}

a_crash_leaves_a_profile_that_is_not_whole() {
	ends_with 134 SRC="$loops" CFLAGS=-DPLANTED=10000 ARGS=abort PROFILE=1 PERIOD=4999 OUT=crash UPMC_OUTPUT=regions
	contains "$(cat "$tmp/err")" 'died of SIGABRT'
	is_near "$(per_call crash 'whole run/steady')" 2000000 2
	contains "$(upmc report crash)" 'sampled once in 4999 instructions'
	exits 3 upmc diff crash crash
	contains "$(cat out)" 'exited with status 134'
}

samples_that_find_no_room_leave_no_profile() {
	ends_with 125 PROFILE=1 OUT=full CMD='cat /dev/zero >/fill; awk "BEGIN { while (i++ < 80000); }"; sleep 2; rm /fill'
	contains "$(cat "$tmp/out" "$tmp/err")" 'give a greater PERIOD'
	prints_nothing ls full
}

bad_input() {
	is_refused 'add OUT=FOLDER' CMD=true PROFILE=1
	is_refused 'not 1 or 0' CMD=true PROFILE=2 OUT=bad
	is_refused 'not on armhf' CMD=true PROFILE=1 OUT=bad GUEST=armhf
	is_refused 'with one CPU' CMD=true PROFILE=1 OUT=bad CPUS=2
	is_refused 'not a number of instructions' CMD=true PROFILE=1 OUT=bad PERIOD=1k
}

for guest in arm64 intel; do
	check "a_whole_run_on_$guest" a_whole_run $guest
	check "benchmarks_are_profiled_by_the_call_on_$guest" benchmarks_are_profiled_by_the_call $guest
done
check a_crash_leaves_a_profile_that_is_not_whole a_crash_leaves_a_profile_that_is_not_whole
check samples_that_find_no_room_leave_no_profile samples_that_find_no_room_leave_no_profile
check bad_input bad_input
finish
