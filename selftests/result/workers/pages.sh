#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# Real teams, whose page faults are known exactly.
. "$UPMC_TEST_SUPPORT/tap.sh"

export UPMC_EVENTS=page-faults OMP_WAIT_POLICY=passive

# The mean of 1000, 100, 100 and 100 is 325, and 1000 lies 207.7% above that.
one_row() {
	export UPMC_OUTPUT="$tmp/$1-$2"
	helpers/team "$@"
	row=$(upmc report --json "$UPMC_OUTPUT" | jq -c '.rows[] | select(.name == "work" and .metric == "page-faults") |
		[.path, .threads, .total, .min, .max, (.imbalance_percent * 10 | round)]')
	equal "$row" '["solve/work",4,1300,100,1000,2077]'
}

for kind in openmp pthreads fork; do
	check "${kind}_workers_join_the_main_thread" one_row $kind main
	check "${kind}_workers_join_another_thread" one_row $kind thread
done
finish
