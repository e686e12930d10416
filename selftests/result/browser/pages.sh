#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# The pages of --html, as a browser lays them out and runs them.
. "$UPMC_TEST_SUPPORT/tap.sh"

# The browser keeps files in these, whatever its profile is.
export XDG_CONFIG_HOME="$tmp" XDG_CACHE_HOME="$tmp"

for name in regions_are_in_view benchmarks_are_in_view a_laptop_has_columns parts_stay_level nesting_shows \
	threads_share_a_scale boxes_hold_their_children boxes_are_filtered times_have_units regions_sort \
	threads_sort benchmarks_sort changes_sort keys_sort no_other_script_runs; do
	check $name python3 -B data/pages.py "$tmp" $name
done
finish
