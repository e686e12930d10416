#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# A benchmark program of each release, with its own runner and with today's.
. "$UPMC_TEST_SUPPORT/tap.sh"

run() {
	rm -rf "${tmp:?}/$2"
	for _ in 1 2 3; do
		"$1" --samples 5 --warm-up 1 --output "$tmp/$2/" >/dev/null
	done
}

# expect STATUS OPTION...
expect() {
	expected=$1 status=0
	shift
	upmc diff "$tmp/old" "$tmp/new" "$@" >"$tmp/table" || status=$?
	cat "$tmp/table"
	equal "$status" "$expected"
}

only_the_program_can_change_a_verdict() {
	run "$1-static" old
	run "$1" new
	# These releases did not name a RISC-V core, so the gate cannot know that it is the same.
	if [ "$UPMC_TEST_GUEST" = riscv64 ]; then
		expect 3
		return
	fi
	expect 0 --metric time,cycles,instructions --fail-above 0 --fail-below IPC=0
	equal "$(grep -c -e 'within noise' -e unchanged "$tmp/table")" 24
	SLOWER=1 run "$1" new
	expect 1 --metric cycles --fail-above 2%
	equal "$(grep regression "$tmp/table" | cut -d' ' -f1)" long
}

for program in helpers/benchmarks-*-static; do
	program=${program%-static}
	check "${program##*/}" only_the_program_can_change_a_verdict "$program"
done
finish
