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
	fails_saying "$2" run "$1"
}

# builds_with JOBS MAKEFLAGS: a stand-in for make says how the rig has called it.
builds_with() {
	real_make=$(command -v make)
	mkdir -p "$tmp/bin"
	# shellcheck disable=SC2016 # the script expands it
	printf '#!/bin/sh\necho "make $*" >&2\nexit 1\n' >"$tmp/bin/make"
	chmod +x "$tmp/bin/make"
	fails_saying "make -s -j$1 " env -u JOBS MAKEFLAGS="$2" PATH="$tmp/bin:$PATH" \
		"$real_make" -C "$UPMC_TEST_SOURCE" test SUITE=events/lists LOGS="$tmp/logs"
}

# plan TARGET [VARIABLE=VALUE]: a line for each suite in each boot.
plan() {
	make -s -C "$UPMC_TEST_SOURCE" LIST=1 "$@" >"$tmp/plan"
	awk '{ for (i = 4; i <= NF; i++) print $1, $2, $3, $i }' "$tmp/plan"
}

the_quick_run_and_the_rest_make_the_matrix() {
	plan test >"$tmp/quick"
	plan test-matrix REST=1 >"$tmp/rest"
	plan test-matrix >"$tmp/matrix"
	equal "$(cut -d' ' -f1 "$tmp/quick" | sort -u | xargs)" 'arm64 host intel'
	sort -o "$tmp/matrix" "$tmp/matrix"
	sort "$tmp/quick" "$tmp/rest" | diff "$tmp/matrix" -
}

every_suite_is_in_a_run() {
	plan test-full >"$tmp/full"
	cd "$UPMC_TEST_SOURCE/selftests"
	# The one that fails on purpose runs above.
	find -- * -name settings ! -path 'rig/faults/*' | sed 's|/settings$||' | sort >"$tmp/suites"
	cut -d' ' -f4 "$tmp/full" | sort -u | diff "$tmp/suites" -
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
check one_job_if_make_says_so builds_with 1 -j1
check seven_jobs_if_make_says_so builds_with 7 --jobs=7
check the_quick_run_and_the_rest_make_the_matrix the_quick_run_and_the_rest_make_the_matrix
check every_suite_is_in_a_run every_suite_is_in_a_run
finish
