#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# Debian's perf on a program that has a set. The program checks its own counts.
# shellcheck disable=SC2317 # check calls the functions
. "$UPMC_TEST_SUPPORT/tap.sh"

work=20000000

# field EVENT N: the Nth field of an event's line in the output of perf stat.
field() {
	awk -F, -v event="$1" -v n="$2" '$3 == event { print $n }' "$tmp/stat"
}

# between LEAST VALUE MOST
between() {
	echo "expected $2 to be from $1 to $3"
	[ "$1" -le "$2" ] && [ "$2" -le "$3" ]
}

stat_counts_exactly() {
	perf stat -x, -o "$tmp/stat" -e instructions:u,branches:u helpers/measured
	equal "$(field instructions:u 5) $(field branches:u 5)" '100.00 100.00'
	between "$work" "$(field instructions:u 1)" $((work + work / 50))
	between 80000 "$(field branches:u 1)" 160000
}

# These are more events than are left, so perf takes turns and scales its counts.
stat_with_its_default_events() {
	perf stat -x, -o "$tmp/stat" --all-user helpers/measured
	between $((work * 3 / 4)) "$(field instructions 1)" $((work * 5 / 4))
	between $((work * 3 / 4)) "$(field cycles 1)" $((work * 5 / 4))
}

stat_of_all_cpus() {
	perf stat -a -x, -o "$tmp/stat" -e instructions:u,branches:u helpers/measured
	equal "$(field instructions:u 5) $(field branches:u 5)" '100.00 100.00'
	between "$work" "$(field instructions:u 1)" $((work + work / 20))
	perf stat -a -o "$tmp/stat" helpers/measured
}

record_finds_the_loop() {
	perf record -q -N -o "$tmp/data" -e cycles:u -c 100000 helpers/measured
	samples=$(perf script -i "$tmp/data" -F ip,sym | grep -c ' spin$')
	between $((work / 100000 - 3)) "$samples" $((work / 100000 + 3))
}

record_with_its_default_event() {
	perf record -q -N -o "$tmp/data" helpers/measured
	samples=$(perf script -i "$tmp/data" -F ip,sym | grep -c ' spin$')
	between 40 "$samples" 160
}

for test in stat_counts_exactly stat_with_its_default_events stat_of_all_cpus \
	record_finds_the_loop record_with_its_default_event; do
	check $test $test
done
finish
