#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# How often the gate is right, on seeded runs.
. "$UPMC_TEST_SUPPORT/tap.sh"

for name in unchanged_suites_pass regressions_fail compare_runs_until_it_knows intervals_match_all_orderings \
	ties_and_many_runs_keep_the_median few_runs_follow_students_table; do
	check $name python3 "$UPMC_TEST_SOURCE/selftests/gate/data/rates.py" "$tmp" $name
done
finish
