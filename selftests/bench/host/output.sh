#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# Where a benchmark program's results go, and what is left of them if it dies.
. "$UPMC_TEST_SUPPORT/tap.sh"

program=$PWD/helpers/dies
leaks=$PWD/helpers/leaks
cut_short='ended before all of its benchmarks had'
cd "$tmp" || exit

count() {
	jq '.benchmarks | length' "$@"
}

# keeps HOW NUMBER
keeps() {
	HOW=$1 "$program" -o "$1.json" >table || true
	equal "$(count "$1.json")" "$2"
	equal "$(grep -cE 'time \([num]?s\)' table)" "$2"
	upmc report "$1.json"
}

flaw() {
	jq -r '.conditions.flaw // "none"' "$@"
}

# spares_the_baseline HOW NUMBER FLAW
spares_the_baseline() {
	cd "$(mktemp -dp "$tmp")"
	HOW=$1 "$program" -o base.json >table || true
	equal "$(flaw base.json)" "$3"
	lacks "$(cat table)" 'not whole'
	contains "$(upmc report base.json || true)" "This run is not whole: it $3"

	"$program" -o base.json
	equal "$(flaw base.json)" none
	cp base.json before
	HOW=$1 "$program" -o base.json 2>said || true
	cmp base.json before
	equal "$(count base.partial.json) $(flaw base.partial.json)" "$2 $3"
	[ "$1" = kill ] || grep 'base.json stays as it was.* are in .*/base.partial.json' said

	"$program" -o base.json 2>said
	equal "$(echo base*)" base.json
	test ! -s said
}

# There is room for the first benchmarks, but not for thirty.
a_full_disk_spares_the_baseline() {
	"$program" -o full.json
	cp full.json before
	(ulimit -f 4 && fails_saying 'are in' "$program" -r 10 -o full.json)
	cmp full.json before
	equal "$(flaw full.partial.json)" "$cut_short"
}

a_leak_is_no_flaw() {
	fails_saying 'found a leak' "$leaks" -e page-faults -n 1000 -w 1 -o leak.json
	equal "$(flaw leak.json)" none
}

a_copy_goes_to_the_folder_once() {
	export UPMC_BENCH_COPY=copies
	"$program" -o own.json
	cmp own.json copies/*
	"$program" -o - >own.json
	"$program"
	"$program" --list
	UPMC_BENCH_OUTPUT=$PWD/copies/ "$program"
	equal "$(count copies/* | xargs)" '3 3 3 3'
	UPMC_BENCH_COPY=killed HOW='kill' "$program" -o own.json || true
	equal "$(count killed/*) $(flaw killed/*)" "2 $cut_short"
	UPMC_BENCH_COPY=/dev/null fails_saying 'directory /dev' "$program"
}

appends_to_an_open_file() {
	echo earlier | tee log >log3
	"$program" -o /dev/stdout >>log 2>table
	"$program" -o /dev/fd/3 3>>log3
	for file in log log3; do
		equal "$(head -n 1 "$file")" earlier
		equal "$(sed 1d "$file" | count)" 3
	done
	grep third table
}

a_dash_is_standard_output() {
	"$program" -o - >stdout.json 2>table
	equal "$(count stdout.json)" 3
	grep third table
	fails test -e ./-
	HOW='exit' "$program" -o - >stdout.json
	equal "$(count stdout.json) $(flaw stdout.json)" "2 $cut_short"
}

a_dangling_link_stays() {
	mkdir folder
	ln -s folder/target link
	"$program" -o link
	test -L link
	equal "$(count folder/target)" 3
}

into_table() {
	"$@" >table
}

a_long_name_works_or_fails_first() {
	"$program" -o "$(printf '%0255d' 0)"
	fails_saying 'File name too long' into_table "$program" -o "$(printf '%0256d' 0)"
	test ! -s table
}

a_decimal_sign_of_two_bytes() {
	localedef -i ps_AF -f UTF-8 "$tmp/ps_AF.UTF-8"
	# The C library leaks its copy of LOCPATH.
	export ASAN_OPTIONS="${ASAN_OPTIONS:-}:detect_leaks=0"
	LOCPATH=$tmp LC_ALL=ps_AF.UTF-8 "$program" -o pashto.json
	equal "$(count pashto.json)" 3
}

repeated_events_add_up() {
	"$program" -e page-faults -e task-clock -o both.json
	equal "$(jq -r '[.benchmarks[0].metrics[].name] | join(" ")' both.json)" 'time page-faults task-clock'
	long=$(printf '%3000s' ticks)
	fails_saying 'longer than the limit' "$program" -e "$long" -e "$long"
}

check exit keeps exit 2
check kill keeps kill 2
check a_child_writes_nothing keeps fork 3
check an_exit_spares_the_baseline spares_the_baseline exit 2 "$cut_short"
check a_kill_spares_the_baseline spares_the_baseline kill 2 "$cut_short"
check an_error_spares_the_baseline spares_the_baseline error 3 'failed: two benchmarks are named "first"'
for name in a_full_disk_spares_the_baseline a_leak_is_no_flaw a_copy_goes_to_the_folder_once \
	appends_to_an_open_file a_dash_is_standard_output a_dangling_link_stays \
	a_long_name_works_or_fails_first a_decimal_sign_of_two_bytes repeated_events_add_up; do
	check $name $name
done
finish
