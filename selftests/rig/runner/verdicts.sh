#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# Each way in which a test can go wrong fails `make test`, and is named.
. "$UPMC_TEST_SUPPORT/tap.sh"

run() {
	make -s -C "$UPMC_TEST_SOURCE" test LOGS="$tmp/logs" "$@"
}

run SUITE=rig/faults BOOT=faults >"$tmp/report" 2>"$tmp/errors"
status=$?
report=$(cat "$tmp/errors" "$tmp/report")

reported() {
	contains "$report" "FAIL arm64/6.1/faults rig/faults/$1"
}

refused() {
	message=$(fails run "$1" 2>&1)
	contains "$message" "$2"
}

check make_fails fails equal "$status" 0
check totals equal "$(tail -n 1 "$tmp/report")" '3 passed, 10 failed, 1 skipped'
check failed_test reported a-results:fails
check crashed_test reported a-results:crashes
check unexpected_skip reported 'a-results:skip_allowed_elsewhere: unexpected skip: not as planned'
check early_end reported 'b-ends-early.sh: 1 results, but 2 planned'
check no_results reported 'c-says-nothing.sh: 0 results'
check time_out reported 'd-sleeps.sh: timed out'
check failed_shell_command reported e-shell.sh:fails_midway
check kernel_warning reported 'f-warns.sh: the kernel warned'
check hung_guest reported 'g-hangs.sh: the guest hung'
check missing_test reported 'h-never-runs.sh: did not run'
check unknown_suite refused SUITE=nonesuch "There is no suite 'nonesuch'"
check empty_selection refused TEST=nonesuch 'No test matches'
finish
