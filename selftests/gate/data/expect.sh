# SPDX-License-Identifier: MIT OR GPL-2.0-only
# shellcheck shell=sh

# expect STATUS TEXT ARGUMENT...: runs upmc, and leaves all that it said in $out, with single spaces.
expect() {
	expected=$1 text=$2 status=0
	shift 2
	out=$(upmc "$@" 2>&1) || status=$?
	out=$(echo "$out" | tr -s ' ')
	contains "$out" "$text"
	equal "$status" "$expected" || { echo "$out" && return 1; }
}
