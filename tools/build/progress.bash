# SPDX-License-Identifier: MIT OR GPL-2.0-only
# Tells of steps that take minutes and print nothing.

# Repeats itself until standard input ends.
say_still() {
	local start=$SECONDS

	until read -rt 20 || (($? <= 128)); do
		echo "$1: $((SECONDS - start)) s so far"
	done
}

# with_progress WHAT COMMAND...: the command keeps errexit.
with_progress() {
	local what=$1
	shift

	echo "$what" >&2
	"$@" 8> >(say_still "$what" >&2)
}
