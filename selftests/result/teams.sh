#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# How a report adds up the regions of several threads.
. "$UPMC_TEST_SUPPORT/tap.sh"

# team NAME ARGUMENT...: writes $tmp/NAME; data/team.py has the arguments.
team() {
	file=$tmp/$1
	shift
	python3 data/team.py "$@" >"$file"
}

# rows FILTER ARGUMENT...: one word for each row
rows() {
	filter=$1
	shift
	upmc report --json "$@" 2>/dev/null | jq -r "[.rows[] | $filter | join(\":\")] | join(\" \")"
}

balance='[.path, .threads, .total, (.imbalance_percent | values | round)]'

# gives ROWS THREAD...: each row is PATH:THREADS:TOTAL and perhaps :IMBALANCE. The workers' IDs and
# the order in the file must not matter.
gives() {
	expected=$1
	shift
	team one "$@"
	equal "$(rows "$balance" "$file")" "$expected"
	jq '(.threads | length) as $nr | .threads |= reverse | .regions[].thread |= $nr - 1 - . |
		.regions |= sort_by(.thread) | .threads[].tid |= if . == 100 then . else 9999 - . end' "$file" >"$tmp/other"
	equal "$(rows "$balance" "$tmp/other" | xargs -n 1 | sort)" "$(echo "$expected" | xargs -n 1 | sort)"
}

workers_join_their_leader() {
	gives 'solve:1:106 solve/work:4:130:208 solve/check:1:1 log:1:7' \
		'solve=5 solve/work=100 solve/check=1' work=10 work=10 'work=10 log=7'
	equal "$(rows '[.path]' --per-thread "$tmp/one")" 'solve solve/work solve/check work work work log'
}

joined_regions_hold_no_place() {
	gives 's:1:7 s/work:2:33:82 s/work/inner:2:22:82 s/inner:2:44:82' \
		's=0 s/work=1 s/work/inner=2 s/inner=4' 'work=10 work/inner=20 inner=40'
	gives 's:1:3 s/f:2:33:82 s/f/f:2:22:82' 's=0 s/f=1 s/f/f=2' 'f=10 f/f=20'
}

any_thread_can_lead() {
	gives 'setup:1:3 solve:1:30 solve/work:3:50:80' setup=3 work=10 'solve=0 solve/work=30' work=10
	gives 's:1:1 s/outer:2:12:83 s/outer/inner:2:30:100' 's=0 s/outer=1' inner=20 'outer=1 outer/inner=10'
	gives 'work:3:60:50 solve:1:30' work=10 'work=20' 'solve=0 solve/work=30'
	gives 'work:2:40:50 solve:1:20' '' 'work=10 solve=0 solve/work=20' work=10
}

only_workers_move() {
	gives 'log:1:1 task:1:2 task/log:1:2' log=1 'task=0 task/log=2'
	gives 's:1:1 s/log:3:3:0 task:1:2 task/log:1:2' 's=0 s/log=1' 'log=1 task=0 task/log=2' log=1
}

several_places_become_one_row() {
	gives 's:1:30 s/a:1:10 s/axpy:2:40:50 s/b:1:20' 's=0 s/a=0 s/a/axpy=10 s/b=0 s/b/axpy=20' axpy=10
	upmc report "$tmp/one" | grep '^  axpy .* joined from several places$'
	gives 'a:1:10 work:3:60:50 b:1:20' 'a=0 a/work=10' 'b=0 b/work=20' work=30
	# The second worker may have been called from either place.
	gives 's:1:3 s/work:2:11:82 s/inner:3:33:82' \
		's=0 s/work=0 s/work/inner=1 s/inner=2' 'work=0 work/inner=10 inner=10' inner=10
}

circles_end() {
	gives 'a:2:11:45 b:2:14:71' '' 'a=1 a/b=2' 'b=4 b/a=8'
	gives 's:1:2 s/a:2:4:0 s/a/b:3:4:50 s/a/b/a:1:1:200' 's=0 s/a=1 s/a/b=1' 'a=1 a/b=1' 'b=1 b/a=1'
}

# chain NAME LEVELS: a thread in which NAME recurses
chain() {
	awk -v name="$1" -v levels="$2" 'BEGIN { for (path = name; levels--; path = path "/" name) printf "%s=1 ", path }'
}

depth_stays_within_the_limit() {
	leader=$(chain a 200)
	deepest=${leader% }
	deepest=${deepest##* }
	team deep "$leader ${deepest%=1}/w=1" "$(chain w 100)"
	equal "$(rows '[.path | split("/") | length]' "$file" | xargs -n 1 | sort -n | tail -n 1)" 256
	equal "$(rows 'select(.threads == 2) | [.name, .total]' "$file")" w:101
	for format in --bars --html --folded; do
		upmc report "$format" "$file" >/dev/null
	done
}

teams_end_at_runs_ranks_and_events() {
	team leader run:1 's=0 s/work=30'
	team child run:1 pid:50 parent:100 work=10
	team stranger run:2 pid:200 parent:199 work=10
	team rank run:1 rank:1 '' work=10
	equal "$(rows "$balance" "$tmp/leader" "$tmp/child")" 's:1:30 s/work:2:40:50'
	equal "$(rows "$balance" "$tmp/child" "$tmp/leader")" 's:1:30 s/work:2:40:50'
	equal "$(rows "$balance" "$tmp/leader" "$tmp/stranger")" 's:1:30 s/work:1:30 work:1:10'
	equal "$(rows "$balance" "$tmp/leader" "$tmp/rank")" 's:1:30 s/work:1:30 work:1:10'
	jq '.threads[0].metrics += ["ticks"] | .regions[0] |= ((.total, .self, .min, .max) += [1])' "$tmp/child" >"$tmp/ticks"
	equal "$(rows '[.path]' "$tmp/leader" "$tmp/ticks")" 's s/work work work'
	# Releases before 1.2.0 wrote no token.
	team leader 's=0 s/work=30'
	team child pid:50 parent:100 work=10
	equal "$(rows "$balance" "$tmp/child" "$tmp/leader")" 's:1:30 s/work:2:40:50'
}

diff_has_the_same_rows() {
	team old 's=0 s/work=30' work=10
	team new 's=0 s/work=30' work=50
	upmc diff -m time "$tmp/old" "$tmp/new" | tr -s ' ' | grep '^s/work .*40.* 80'
}

the_rule_is_told() {
	team joined 's=0 s/work=30' work=10
	team level work=30 work=10
	for format in --bars --markdown --html; do
		contains "$(upmc report "$format" "$tmp/joined")" 'count its own thread alone'
	done
	for format in --csv --json --folded; do
		contains "$(upmc report "$format" "$tmp/joined" 2>&1 >/dev/null)" 'regions of workers are joined'
	done
	unmoved=$(upmc report "$tmp/level" && upmc report --per-thread "$tmp/joined")
	lacks "$unmoved" workers
}

idle_threads_count_as_zero() {
	busy='work=0 work/task=0 work/task/step=10'
	gives 'work:4:20:100 work/task:2:20:100 work/task/step:2:20:100 log:1:1' "$busy" "$busy" work=0 work=0 log=1
}

runs_have_their_own_balance() {
	team first run:1 work=10 work=10
	team second run:2 work=90 work=90
	team uneven run:3 work=0 work=100
	team serial run:4 work=1000
	equal "$(rows "$balance" "$tmp/first" "$tmp/second")" work:4:200:0
	equal "$(rows "$balance" "$tmp/first" "$tmp/second" "$tmp/uneven" "$tmp/serial")" work:7:1300:33
	team again run:5 work=1
	equal "$(rows "$balance" "$tmp/serial" "$tmp/again")" work:2:1001
}

idle_ranks_count_as_zero() {
	team 0 rank:0 's=0 s/io=30' io=10
	team 1 rank:1 s=40
	equal "$(rows 'select(.name == "io") | [.imbalance_percent, .rank_imbalance_percent | round]' "$tmp/0" "$tmp/1")" 125:100
}

shares_are_of_all_that_was_counted() {
	team joined 's=10 s/work=40' work=50
	equal "$(rows '[.path, .share_percent]' "$file")" 's:50 s/work:90'
	team killed 'main=open main/a=30 main/b=10'
	equal "$(rows '[.path, .share_percent]' "$file")" 'main:0 main/a:75 main/b:25'
}

# by_thread ARGUMENT...: the table of threads, on one line
by_thread() {
	LC_ALL=C upmc report "$@" | tr -s ' ' | sed -nE '/^REGION (RANK )?THREAD /,$ { s/^ //; p; }' | paste -sd '|'
}

each_thread_has_a_line() {
	team one 's=9 s/a=10 s/b=0 s/b/task=40' 'a=20 b=0 b/task=80' b=0
	equal "$(by_thread --bars --filter '(a|task)$' "$file")" "REGION THREAD TID CALLS time|\
s/a 0 100 1 10 ns ###|1 101 1 20 ns #####|\
s/b/task 0 100 1 40 ns ##########|1 101 1 80 ns ####################|2 102 0 0 ns"
	equal "$(by_thread --sort time --filter '(a|b)$' "$file")" "REGION THREAD TID CALLS time|\
s/b 1 101 1 80 ns|0 100 1 40 ns|2 102 1 0 ns|s/a 1 101 1 20 ns|0 100 1 10 ns"
	contains "$(upmc report --markdown "$file")" '| s/a | 0 | 100 | 1 | 10 ns |'
	contains "$(upmc report --html "$file")" 'Regions by thread'
	apart=$(upmc report --per-thread "$file")
	lacks "$apart" THREAD
	team serial run:2 work=1
	team again run:3 work=1
	serial=$(upmc report "$tmp/serial" "$tmp/again")
	lacks "$serial" 'THREAD '
}

threads_apart_share_one_scale() {
	team one work=100 work=25
	bars=$(LC_ALL=C upmc report --per-thread --bars "$file" | awk '$1 == "work" { print length($NF) }' | xargs)
	equal "$bars" '20 5'
}

runs_add_up_by_thread() {
	team first run:1 work=1 work=2
	team second run:2 pid:200 work=10 work=20
	team rank run:2 pid:200 rank:1 work=5
	contains "$(by_thread "$tmp/first" "$tmp/second" "$tmp/rank")" \
		'REGION RANK THREAD CALLS time|work 0 0 2 11 ns|0 1 2 22 ns|1 0 1 5 ns|Threads of the same number'
}

large_teams_stay_short() {
	outer=simulation/time-stepping/solver
	# shellcheck disable=SC2046 # a word for each thread
	team wide "simulation=0 simulation/time-stepping=0 $outer=0 $outer/work=900" $(seq -f work=%g 639)
	equal "$(by_thread "$file")" "REGION THREAD TID CALLS time|.../time-stepping/solver/work 0 100 1 900 ns|\
639 739 1 639 ns|638 738 1 638 ns|637 737 1 637 ns|mean of 633 1 320 ns|3 103 1 3 ns|2 102 1 2 ns|1 101 1 1 ns"
	many=$(seq 30 | sed 's/.*/r&=&/' | xargs)
	team long "$many" "$many"
	contains "$(by_thread "$file")" 'time|r11 0 100 1 11 ns|'
	contains "$(by_thread "$file")" '|1 101 1 30 ns|These are the greatest 20 of 30 regions.'
}

tables_show_what_is_asked_for() {
	table=$(upmc report --metric instructions --filter solve data/formats/1.json | tr -s ' ')
	contains "$table" 'REGION THREADS CALLS instructions SELF instructions MIN'
	contains "$table" 'REGION THREAD TID CALLS instructions'
	lacks "$table" TIMER
	lacks "$table" COUNTER
	contains "$(upmc report --metric time,IPC data/formats/1.json | tr -s ' ')" 'CALLS time IPC SELF time'
}

# flamegraph.pl takes a number at the end of a stack for a second count, and strips marks.
frames_stay_distinct() {
	UPMC_EVENTS=ticks UPMC_OUTPUT=$tmp/frames helpers/script begin 'phase 1' visit 'step 2.5' end 'phase 1' \
		visit 'phase 2' visit '(phase 2)' visit 'at 3.' visit 'a_[k]' visit -- visit v1 visit 'v 1.2.3' visit 7
	equal "$(upmc report --folded "$tmp/frames" | sed -E 's/ [0-9]+$//; s/\s+[0-9]+(\.[0-9]*)?$//; s/_\[[kwij]\]$//' | paste -sd '|')" \
		'(phase 1)|(phase 1);(step 2.5)|(phase 2)|((phase 2))|(at 3.)|(a_[k])|(--)|v1|v 1.2.3|7'
}

threads_have_frames() {
	team one 's=1 s/work=30' work=10
	team rank rank:3 work=5
	equal "$(upmc report --folded "$tmp/one" 2>/dev/null | paste -sd '|')" 's 1|s;work 40'
	equal "$(upmc report --folded --per-thread --filter work "$tmp/one" "$tmp/rank" "$tmp/rank" | paste -sd '|')" \
		'team-100/100;s;work 30|team-100/101;work 10|team-rank3-100/100;work 5|team-rank3-100/100#2;work 5'
	team deep "$(chain a 256)"
	equal "$(upmc report --folded --per-thread "$file" | tail -n 1 | tr ';' '\n' | wc -l)" 257
}

stacks_count_what_is_asked_for() {
	equal "$(upmc report --folded --metric instructions data/formats/1.json | grep '^solve ')" 'solve 19340'
	equal "$(upmc report --folded --sort IPC data/formats/1.json | grep '^solve ')" 'solve 19341'
}

coroutines_are_noted() {
	jq '.regions[0].in_coroutine = 1' data/formats/1.json >"$tmp/one.json"
	upmc report "$tmp/one.json" "$tmp/one.json" | grep '^solve .* 2 in a coroutine, may include other work, last read'
	plain=$(upmc report data/formats/1.json)
	lacks "$plain" coroutine
}

for name in workers_join_their_leader joined_regions_hold_no_place any_thread_can_lead only_workers_move \
	several_places_become_one_row circles_end depth_stays_within_the_limit teams_end_at_runs_ranks_and_events \
	diff_has_the_same_rows the_rule_is_told idle_threads_count_as_zero runs_have_their_own_balance \
	idle_ranks_count_as_zero shares_are_of_all_that_was_counted frames_stay_distinct threads_have_frames \
	each_thread_has_a_line runs_add_up_by_thread large_teams_stay_short tables_show_what_is_asked_for \
	threads_apart_share_one_scale stacks_count_what_is_asked_for coroutines_are_noted; do
	check $name $name
done
finish
