#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# "upmc asm" on each architecture, with the objects that suite.mk makes of the files in snippets/.
. "$UPMC_TEST_SUPPORT/tap.sh"
. "$UPMC_TEST_SUPPORT/board.sh"

# The folder of the objects, and the option that goes with it.
cases=cases state=
# A 64-bit kernel may run a 32-bit tool.
architecture=$(uname -m)
[ ! -d thumb ] || architecture=arm

# run CASE OPTION...
run() {
	object=$cases/$1.o
	shift
	upmc asm ${state:+"$state"} --rounds 3 --csv --file "$object" "$@" >"$tmp/csv"
}

# Prints the medians of the last run's series of that name.
medians() {
	awk -F, -v metric="$1" 'NR == 1 { for (i = 1; i <= NF; i++) column[$i] = i; next }
		$column["metric"] == metric { print $column["median"] }' "$tmp/csv"
}

# is VALUE EXPECTED SHARE: to within that share.
is() {
	echo "expected $1 to be $2"
	awk -v value="$1" -v expected="$2" -v share="$3" \
		'BEGIN { exit !(value != "" && value >= expected * (1 - share) && value <= expected * (1 + share)) }'
}

# counts INSTRUCTIONS CASE OPTION...
counts() {
	expected=$1
	shift
	run "$@"
	if [ "$UPMC_TEST_BOOT" = nopmu ]; then
		# A guest's clock counts instructions, so the estimate must give their number.
		is "$(medians estimated-cycles)" "$expected" 0.01
		prints_nothing medians cycles
	else
		is "$(medians instructions)" "$expected" "$(guest_or_board 0 0.01)"
		prints_nothing medians estimated-cycles
	fi
}

one_copy_is_counted() {
	counts 1 one
	counts 3 three
	counts 21 loop --init-file "$cases/set_up.o"
}

any_number_of_copies() {
	counts 1 one --copies 1
	counts 3 three --copies 7
	counts 1 one --copies 5000
}

registers_start_afresh_and_may_be_clobbered() {
	counts 36 clobber --init-file "$cases/first_values.o"
}

bare_machine_code() {
	# These are two NOPs.
	case $architecture$state in
	x86_64) printf '\220\220' ;;
	aarch64) printf '\037\040\003\325\037\040\003\325' ;;
	riscv64) printf '\001\000\023\000\000\000' ;;
	arm) printf '\000\360\040\343\000\360\040\343' ;;
	arm--thumb) printf '\000\277\000\277' ;;
	esac >"$tmp/bare.o"
	cases=$tmp
	counts 2 bare
	[ "$architecture" != x86_64 ] || return 0
	printf '\000' >>"$tmp/bare.o"
	fails_saying 'instructions take a multiple of' run bare
}

metrics_and_passes() {
	nr=$(guest_or_board 9 32)
	run three -e "$(yes instructions | head -n "$nr" | xargs), twice = 2 * instructions"
	equal "$(medians instructions | wc -l)" "$nr"
	for median in $(medians instructions); do
		is "$median" 3 "$(guest_or_board 0 0.01)"
	done
	is "$(medians twice)" 6 "$(guest_or_board 0 0.01)"
}

failures_are_explained() {
	fails_saying 'SIGILL (Illegal instruction) at offset 4 of the code, in copy 1' run undefined
	fails_saying 'at offset 4 of the set-up' run one --init-file "$cases/undefined.o"
	fails_saying 'at offset 0 of the code, in copy 1, for the address 0x8' run null
	fails_saying 'the code did not finish within 0.1 s' run endless --timeout 100ms
	fails_saying 'needs a linker for "elsewhere"' run call
	[ "$architecture" = x86_64 ] || fails_saying 'ends in data' run pool
	AS=absent fails_saying 'give machine code with --file' upmc asm nop
}

the_state_must_match() {
	fails_saying 'need --thumb' upmc asm --file thumb/one.o
	fails_saying 'cannot run with --thumb' upmc asm --thumb --file cases/one.o
}

thumb_loads_find_their_data() {
	counts 5 literal --init-file thumb/literal.o
	counts 5 literal --init-file thumb/odd_literal.o
	fails_saying 'must be aligned to 4 bytes, but its size is 14' run odd_literal
	fails_saying 'must be aligned to 4 bytes' run odd_data
}

jumps_are_linked() {
	counts 24 jumps --copies 20
}

check_all() {
	for name in one_copy_is_counted registers_start_afresh_and_may_be_clobbered bare_machine_code \
		failures_are_explained; do
		check "$name$state" $name
	done
	# These need counters. A clock is too coarse for the difference between one copy and two.
	[ "$UPMC_TEST_BOOT" != nopmu ] || return 0
	check "any_number_of_copies$state" any_number_of_copies
	check "metrics_and_passes$state" metrics_and_passes
}

check_all
[ "$architecture" != riscv64 ] || check jumps_are_linked jumps_are_linked
if [ -d thumb ]; then
	check the_state_must_match the_state_must_match
	cases=thumb state=--thumb
	check_all
	check thumb_loads_find_their_data thumb_loads_find_their_data
fi
finish
