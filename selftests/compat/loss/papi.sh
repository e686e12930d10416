#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# A PAPI region whose counters were taken is reported and left out, and the others stay.
# shellcheck disable=SC2046 # values prints a list
. "$UPMC_TEST_SUPPORT/tap.sh"
. "$UPMC_TEST_SUPPORT/papi.sh"

export PAPI_EVENTS=PAPI_TOT_INS

loss_inside_a_region() {
	fresh ./client bkept w1000 ekept bouter binner t rinner g einner eouter bafter w2000 eafter
	equal "$statuses" '0 0 0 0 -5 -5 -5 0 0'
	equal "$(values name)" 'kept after'
	set -- $(values PAPI_TOT_INS)
	adds_little "$1" 1000
	adds_little "$2" 2000
	contains "$warnings" '"inner" and the regions around it are left out: the counts are lost'
	contains "$warnings" 'left out in all: 2'
}

loss_between_regions_spoils_none() {
	fresh ./client ba ea t g bb w1000 eb
	equal "$statuses" '0 0 0 0'
	set -- $(values PAPI_TOT_INS)
	adds_little "$2" 1000
}

begin_without_counters() {
	fresh ./client ba ea t bb eb s bc ec g bd ed
	equal "$statuses" '0 0 -5 -5 0 -8 -5 0 0'
	equal "$(values name)" 'a d'
}

for name in loss_inside_a_region loss_between_regions_spoils_none begin_without_counters; do
	check "$name" "$name"
done
finish
