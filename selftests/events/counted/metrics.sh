#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# Metrics in a benchmark, in regions and in a collection, from counts that are known.
# shellcheck disable=SC2317 # check calls the functions
. "$UPMC_TEST_SUPPORT/tap.sh"

# The Arm guests have no branch event.
other=branches
[ "$UPMC_TEST_GUEST" != arm64 ] || other=cycles
list="ipc, per = instructions / $other, none = cycles / (cycles - cycles)"

# value METRIC COLUMN: of the report in $tmp/csv
value() {
	awk -F, -v metric="$1" -v column="$2" '$7 == metric { print $column; exit }' "$tmp/csv"
}

# quotient METRIC OVER UNDER COLUMN
quotient() {
	# A benchmark's cycles hold its loop, and so then do its instructions. Here each takes a cycle.
	if [ "$3" = cycles ] && [ -n "$(value cycles 39)" ]; then
		equal "$(value "$1" "$4")" 1
		return
	fi
	equal "$(value "$1" "$4")" "$(awk "BEGIN { printf \"%.15g\", $(value "$2" "$4") / $(value "$3" "$4") }")"
}

# exact COLUMN FILE
exact() {
	UPMC_CPUID=another upmc report --csv "$2" >"$tmp/csv"
	cat "$tmp/csv"
	quotient ipc instructions cycles "$1"
	quotient per instructions "$other" "$1"
	equal "$(($(value instructions "$1") / 1000))" 250
	[ "$other" = cycles ] || equal "$(($(value branches "$1") / 100))" 10
	no_value=$(value none "$1")
	test -z "$no_value"
	equal "$(value none 27)" 'cycles / (cycles - cycles)'
	report=$(upmc report "$2")
	contains "$report" "per = instructions / $other"
}

in_a_benchmark() {
	helpers/loop -w 1 -n 5 -e "$list" -o "$tmp/bench.json" >"$tmp/out"
	cat "$tmp/out"
	grep -E '^ +none +- +the formula divides by zero$' "$tmp/out"
	equal "$(grep -ci '^ *ipc  ' "$tmp/out")" 1
	exact 13 "$tmp/bench.json"
}

in_regions() {
	UPMC_EVENTS=$list UPMC_OUTPUT=$tmp/regions helpers/loop regions
	exact 10 "$tmp/regions"
}

# The emulated x86 CPUs, like a hypervisor with a filter, take any event and count nothing for most.
nothing_counted_gives_no_share() {
	UPMC_CPUID=GenuineIntel-6-5E-3/cpu UPMC_EVENTS=topdown.backend UPMC_OUTPUT=$tmp/filtered \
		helpers/loop regions
	UPMC_CPUID=another upmc report --csv "$tmp/filtered" >"$tmp/csv"
	cat "$tmp/csv"
	equal "$(value r010e 10)" 0
	equal "$(value topdown.backend 7),$(value topdown.backend 10)" topdown.backend,
	report=$(upmc report "$tmp/filtered")
	contains "$report" 'topdown.backend has no value in "'
	contains "$report" '": r010e counted nothing'
}

# Each spelling is an event of its own, so that there are more than counters.
passes_are_told() {
	many=$(for i in 1 2 3 4 5 6 7 8 9; do printf 'cpu/instructions,name=n%s/+' "$i"; done)
	[ "$UPMC_TEST_GUEST" != arm64 ] || many=$(echo "$many" | sed s/instructions/inst_retired/g)
	helpers/loop -w 1 -n 3 -e "x=(${many}0)/instructions,ipc" >"$tmp/out"
	cat "$tmp/out"
	grep -E '^ +x +9.00 +from several passes$' "$tmp/out"
	grep -E '^ +ipc +[0-9.]+$' "$tmp/out"
}

in_a_collection() {
	upmc collect -C 0 -t 10ms -e 'twice = 2 * instructions, ipc' --csv >"$tmp/csv"
	cat "$tmp/csv"
	awk -F, 'NR == 1 && $0 != "cpu,start_ns,end_ns,instructions,cycles,twice,ipc" { exit 1 }
		NR == 2 && ($6 != 2 * $4 || !$4) { exit 1 }
		END { if (NR < 2) exit 1 }' "$tmp/csv"
}

listed() {
	upmc list ipc >"$tmp/out"
	grep -E '^ipc +higher +instructions,cycles +instructions per cycle$' "$tmp/out"
	[ "$UPMC_TEST_GUEST" != arm64 ] || return 0
	[ "$UPMC_TEST_GUEST" = intel ] && wanted=r019c,cycles,r010e || wanted='not on this CPU'
	listing=$(upmc list topdown.frontend)
	contains "$listing" "$wanted"
}

check in_a_benchmark in_a_benchmark
check in_regions in_regions
check passes_are_told passes_are_told
[ "$UPMC_TEST_BOOT" = perf ] || check in_a_collection in_a_collection
[ "$UPMC_TEST_GUEST" != intel ] || check nothing_counted_gives_no_share nothing_counted_gives_no_share
check listed listed
finish
