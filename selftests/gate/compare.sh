#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# How "upmc compare" runs its commands, and what it makes of them.
. "$UPMC_TEST_SUPPORT/tap.sh"
. "$UPMC_TEST_SOURCE/selftests/gate/data/expect.sh"

job=$PWD/helpers/job
cd "$tmp" || exit
umask 022
mkdir scratch
export TMPDIR="$tmp/scratch"

runs_alternate() {
	upmc compare -r 4 'printf o >>two' 'printf n >>two'
	equal "$(cat two)" ononnoonno
	upmc compare -r 3 --warm-up 0 --prepare 'printf . >>three' 'printf a >>three' 'printf b >>three' 'printf c >>three'
	equal "$(cat three)" .a.b.c.c.b.a.a.b.c
}

waiting_fails_the_default() {
	expect 1 'FAIL: time rose' compare -r 5 -f 200% -o kept 'sleep 0.01' 'sleep 0.3'
	expect 1 'FAIL: time rose' diff kept/old kept/new -f 200%
	expect 2 'holds earlier runs' compare -o kept true true
}

each_command_has_its_name() {
	expect 1 'in 1 of 2 commands' compare -r 4 -m page-faults -f 50% -o many -n base -n same \
		"$job plain 1000" "$job plain 1001" "$job plain 9000"
	contains "$out" 'OLD is base'
	echo "$out" | grep '^same .* 4/4 '
	echo "$out" | grep "^$job plain 9000 .* regression"
	equal "$(echo many/*)" 'many/new many/new2 many/old'
	equal "$(stat -c %a many/new/command.json many/new2/command.json | xargs)" '644 600'
	expect 0 'b: work 100 200' compare -r 3 -m page-faults -n a -n b -n c \
		"$job bench 400 -n 3 -w 1" "$job bench 800 -n 3 -w 1" "$job bench 40 -n 3 -w 1"
	contains "$out" 'c: work 100 10'
	expect 2 '3 names for 2' compare -n a -n b -n c true true
	long="true $(printf %05000d 0)"
	expect 0 3/3 compare -r 3 -m page-faults "$long" "$long"
}

each_run_gets_the_input() {
	echo line >input
	upmc compare -r 3 --input input 'cat >>copies' 'cat >>copies'
	equal "$(grep -c line copies)" 8
	mkfifo pipe
	expect 2 'can be read only once' compare --input pipe cat cat
}

a_failure_ends_it() {
	expect 3 'upmc compare: 3 of 3 runs were not whole: it left children' compare -r 3 true 'sleep 5 >/dev/null 2>&1 &'
	expect 2 '"exit 9" exited with status 9' compare true 'exit 9'
	expect 0 PASS compare -r 3 --ignore-failure true 'exit 9'
	expect 2 'killed' compare --ignore-failure true "SPOIL=kill $job plain 1"
}

benchmarks_are_compared_as_such() {
	for warm_up in 0 1; do
		expect 1 'work 100 200 +100.00% +100.00% to +100.00% 3/3' compare -r 3 --warm-up "$warm_up" -m page-faults -f 2% \
			"$job bench 400 -n 3 -w 1 -o own.json" "cd / && $job bench 800 -n 3 -w 1"
	done
	upmc report own.json
}

started_programs_are_parts_of_a_run() {
	expect 1 'work' compare -r 4 -m page-faults -f 20% --filter '^work$' \
		"$job regions 1000" "$job regions 800; $job regions 800"
	contains "$out" '4/4 regression'
}

formulas_and_memory_are_judged() {
	expect 1 'kb rose' compare -e 'kb = page-faults * 4' -m kb -f 2% "$job plain 100" "$job plain 1000"
	expect 1 'speed fell' compare -e 'higher speed = 1000000 / page-faults' -m speed -f 2% \
		"$job plain 100" "$job plain 9000"
	expect 1 'max-rss rose by more than 50% in 1 of 1 command' compare -r 4 -f max-rss=50% \
		"$job regions 100" "$job regions 20000"
	expect 1 'duration_time rose' compare -r 4 -e page-faults -e duration_time:u -m duration_time -f 50% \
		"$job regions 100" "$job regions 20000"
}

# Every other run of the second command does far more, so no number of runs settles it.
runs_grow_to_their_bound() {
	uneven="if rm odd 2>/dev/null; then exec $job plain 9000; else touch odd; exec $job plain 100; fi"
	expect 3 'each command gets 10 runs' compare -r 4 --max-repeat 10 -m max-rss,page-faults \
		-f page-faults=2% "$job plain 3000" "$uneven"
	contains "$out" '10/10 undecided'
	expect 1 regression compare -r 1 -m page-faults -f 20% "$job plain 1000" "$job plain 2000"
	expect 2 'less than the 10' compare --max-repeat 5 true true
}

an_interrupt_shows_what_finished() {
	status=0
	# shellcheck disable=SC2016 # the command's shell expands it
	upmc compare -r 99 -m max-rss true 'echo >>count; if [ $(wc -l <count) -gt 5 ]; then kill -TERM $(cat pid); sleep 9; fi' \
		>table &
	echo $! >pid
	wait $! || status=$?
	equal "$status" 143
	grep ' 5/4 ' table
	contains "$(tail -n 1 table)" 'UNDECIDED: it was interrupted after 4 of 99 runs'
	prints_nothing ls scratch
}

nothing_is_left_behind() {
	upmc compare 'sleep 99 & echo $! >sleeper; wait' true &
	until [ -s sleeper ]; do sleep 0.02; done
	kill $!
	wait $! || :
	# shellcheck disable=SC2016 # that shell expands it
	timeout 20 sh -c 'while grep -qs "(sleep) [^Z]" "/proc/$(cat sleeper)/stat"; do sleep 0.02; done'
	upmc compare -r 3 true true | :
	prints_nothing ls scratch
}

for name in runs_alternate waiting_fails_the_default each_command_has_its_name each_run_gets_the_input a_failure_ends_it \
	benchmarks_are_compared_as_such started_programs_are_parts_of_a_run formulas_and_memory_are_judged \
	runs_grow_to_their_bound an_interrupt_shows_what_finished nothing_is_left_behind; do
	check $name $name
done
finish
