#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# The programs of Documentation/examples, with a PMU and without one.
. "$UPMC_TEST_SUPPORT/tap.sh"

export UPMC_OUTPUT="$tmp/results"

# column NAME METRIC N [OPTION]: column N of the report's rows for one name and metric.
column() {
	upmc report --csv ${4:+"$4"} "$UPMC_OUTPUT" |
		awk -F, -v name="$1" -v metric="$2" -v n="$3" '$5 == name && $7 == metric { print $n }'
}

run() {
	rm -rf "$UPMC_OUTPUT"
	program=$1
	shift
	out=$("./examples/$program" "$@" 2>&1)
}

count() {
	run count
	contains "$out" 'instructions (module)'
}

demo() {
	run demo --samples 5 --warm-up 1 --filter '/64$' --output "$UPMC_OUTPUT/"
	contains "$out" "$1"
	contains "$out" /byte
	slow=$(column crc32-by-bit/64 "$2" 13)
	fast=$(column crc32-by-table/64 "$2" 13)
	[ "${slow%.*}" -gt $((2 * ${fast%.*})) ]
}

sorting() {
	run sort --samples 5 --warm-up 1 --output "$UPMC_OUTPUT/"
	contains "$out" /element
	large=$(column qsort/256 instructions 13)
	small=$(column qsort/16 instructions 13)
	[ "${large%.*}" -gt $((16 * ${small%.*})) ]
}

# constant_time QUANTITY OPTION...
constant_time() {
	quantity=$1 status=0
	shift
	set -- ./examples/constant_time --samples 1000 --warm-up 1 --output "$tmp/verdicts.json" "$@"
	"$@" --filter every-byte | grep '^every-byte  *no leak found'
	"$@" >"$tmp/table" || status=$?
	equal "$status" 1
	grep '^early-exit  *leak' "$tmp/table"
	upmc report --csv "$tmp/verdicts.json" | grep ",early-exit/class1,,$quantity,.*,leak,"
}

# The report is to be that of a real machine, which has the ratios.
regions() {
	unset UPMC_EMULATOR
	run regions
	contains "$out" '2262 primes'
	equal "$(column strike "$1" 9)" 34
	[ "$(column sieve "$1" 10)" -gt "$(column strike "$1" 10)" ]
	contains "$(upmc report "$UPMC_OUTPUT")" "$2"
}

# The three shares of the triangle are as 1 to 3 to 5.
openmp() {
	export OMP_WAIT_POLICY=passive
	run openmp
	shares=$(column triangle instructions 10 --per-thread | sort -n |
		awk 'NR == 1 { least = $1 } { printf "%.0f ", $1 / least }')
	equal "$shares" '1 3 5 '
	equal "$(column triangle instructions 9)" 3
}

timers() {
	run timers
	equal "$(column steps '' 10)" 14167
	equal "$(column collatz cpu-time 9)" 3
}

if [ "$UPMC_TEST_BOOT" = nopmu ]; then
	check demo_measures_time_alone demo 'time alone was measured: cannot count' time
	check a_leak_is_found_by_time constant_time time
	check regions_record_time_alone regions time 'Time alone was recorded: cannot count'
else
	check count count
	check demo demo 'back end: module' instructions
	check sort sorting
	check a_leak_is_found_by_counts constant_time instructions
	check regions regions instructions IPC
	check openmp openmp
	check timers timers
fi
finish
