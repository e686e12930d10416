#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# What upmc diff makes of runs on one core type, on several, and on an unknown one.
# shellcheck disable=SC2317 # check calls the functions
. "$UPMC_TEST_SUPPORT/tap.sh"

upmc stat -r 3 -e '' -o "$tmp/run.json" true 2>/dev/null
mixed='efficiency + performance'

# side NAME TYPE...: a folder with one file for each type.
side() {
	folder=$tmp/$1
	shift
	rm -rf "$folder"
	mkdir "$folder"
	while [ $# -gt 0 ]; do
		jq --arg type "$1" '.conditions.core_type = $type' "$tmp/run.json" >"$folder/$((9 - $#)).json"
		shift
	done
}

# passes_saying TEXT OLD-TYPE NEW-TYPE
passes_saying() {
	side old "$2"
	side new "$3"
	upmc diff "$tmp/old" "$tmp/new" 2>"$tmp/err"
	equal "$(grep -o 'warning: core_type is "[^"]*"' "$tmp/err" | cut -d'"' -f2)" "$1"
}

mixed_is_not_one_type() {
	side old performance
	side new "$mixed"
	fails_saying 'different machines: core_type' upmc diff "$tmp/old" "$tmp/new"
}

unknown_hides_no_difference() {
	side old unknown performance
	side new efficiency
	fails_saying 'different machines: core_type' upmc diff "$tmp/old" "$tmp/new"
}

check one_type_needs_no_warning passes_saying '' performance performance
check mixed_runs_get_a_warning passes_saying "$mixed" "$mixed" "$mixed"
check an_unknown_type_gets_a_warning passes_saying unknown performance unknown
check mixed_is_not_one_type mixed_is_not_one_type
check unknown_hides_no_difference unknown_hides_no_difference
finish
