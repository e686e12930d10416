# SPDX-License-Identifier: MIT OR GPL-2.0-only
# shellcheck shell=sh disable=SC2154 # $tmp is tap.sh's
# For tests of PAPI's regions, after tap.sh. Their output goes into a fresh folder for each run.

. "$UPMC_TEST_SUPPORT/board.sh"

export PAPI_OUTPUT_DIRECTORY="$tmp/run"
output=$PAPI_OUTPUT_DIRECTORY/papi_hl_output

# fresh COMMAND...: leaves its output in $statuses and its standard error in $warnings.
# shellcheck disable=SC2034
fresh() {
	rm -rf "$tmp/run"
	statuses=$("$@" 2>"$tmp/warnings")
	warnings=$(cat "$tmp/warnings")
}

# values KEY: its values in the order of the files, on one line.
values() {
	sed -n "s/^ *\"$1\":\"\(.*\)\",\?\$/\1/p" "$output"/rank_*.json | xargs
}

# within LEAST NUMBER LIMIT
within() {
	[ "$1" -le "$2" ] && [ "$2" -lt "$3" ] && return
	echo "$2 is not in [$1, $3)"
	return 1
}

# counts_within LEAST COUNT LIMIT: as within, for instructions.
counts_within() {
	within "$1" "$2" $(($3 + $(overcount "$1")))
}

# adds_little COUNT ROUNDS: the count is that of the rounds of spin(), and under 300 more.
adds_little() {
	counts_within $(($2 * 250)) "$1" $(($2 * 250 + 300))
}
