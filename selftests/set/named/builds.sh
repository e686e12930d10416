#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# The routes of arm64 are right under other compilers and options too.
. "$UPMC_TEST_SUPPORT/tap.sh"
. "$UPMC_TEST_SUPPORT/board.sh"

through_perf() {
	file=$(user_reads_file)
	[ ! -e "$file" ] || set_for_test "$file" 1
	UPMC_BACKEND=perf helpers/routes-bti
}

for build in Og O1 Os clang; do
	check "named_counters_with_$build" "helpers/counters-$build"
done
check bti_with_the_module helpers/routes-bti
check bti_through_perf through_perf
finish
