#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# A Fortran program gets the statuses, regions and counts of its twin in C.
# shellcheck disable=SC2046 # values prints a list
. "$UPMC_TEST_SUPPORT/tap.sh"
. "$UPMC_TEST_SUPPORT/papi.sh"

export PAPI_EVENTS=PAPI_TOT_INS

structure() {
	sed -E '/"(name|parent_region_id)"/! s/:"[0-9]+"/:/' "$output"/rank_*.json
}

is_a_twin() {
	fresh helpers/twin
	equal "$statuses" '-14 0 0 0 0 0 0 0 0 -7 -1'
	expected="$statuses $(structure)"
	counts=$(values PAPI_TOT_INS)
	fresh "$1"
	equal "$statuses $(structure)" "$expected"
	equal "$(values name)" 'outer inner loop inner loop'

	# Passing a status by reference and a string's size take a few instructions more.
	# shellcheck disable=SC2086
	set -- $counts $(values PAPI_TOT_INS)
	adds_little "$3" 1000
	within 0 $(($3 - $1)) 32
	within 0 $(($4 - $2)) 32
}

counts_with_event_sets() {
	fresh "$1"
	equal "$(echo "$statuses" | head -n 1)" '0 0 0 0 0 0 0 0 0 0 -9 0 0 0 0 -7'
	set -- $(echo "$statuses" | tail -n 1)
	equal "$1" PAPI_L1_DCM
	adds_little "$2" 1000
	adds_little "$3" 1000
	within 250 "$4" 2000
}

options_are_papis() {
	set_for_test /proc/sys/kernel/perf_event_paranoid 2
	./options-papi >"$tmp/papi"
	./options-upmc >"$tmp/upmc"
	diff "$tmp/papi" "$tmp/upmc"
	equal "$(tail -n 1 "$tmp/upmc" | xargs)" '0 0 0 10 1 1'
}

rates_take_their_event() {
	printf '%s\n' 'PAPI_FP_OPS = 3 * instructions' 'PAPI_FP_INS = 2 * instructions' >"$tmp/metrics"
	equal "$(UPMC_METRICS=$tmp/metrics ./rates)" '0 0 0 3 2 1'
}

check options_are_papis options_are_papis
check rates_take_their_event rates_take_their_event
check event_sets_in_free_form counts_with_event_sets ./sets-free
check event_sets_in_fixed_form counts_with_event_sets ./sets-fixed
check free_form_with_fpapi_h is_a_twin ./twin-free
check fixed_form_with_f90papi_h is_a_twin ./twin-fixed
finish
