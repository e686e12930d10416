#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# On 32-bit Arm, PAPI's real cycles are those of the core, and not of the generic timer.
. "$UPMC_TEST_SUPPORT/tap.sh"
. "$UPMC_TEST_SUPPORT/papi.sh"

clocks_are_papis() {
	./count-papi clocks >"$tmp/papi"
	./count-upmc clocks | diff "$tmp/papi" -
	equal "$(sed 's/.*: //' "$tmp/papi" | xargs)" '2 12'
}

# The core takes a nanosecond for a cycle.
a_region_has_them_too() {
	fresh ./client bnap z100000 enap
	within 95000000 "$(values cycles)" 105000000
}

check clocks_are_papis clocks_are_papis
check a_region_has_them_too a_region_has_them_too
finish
