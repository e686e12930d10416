# SPDX-License-Identifier: MIT OR GPL-2.0-only
# shellcheck shell=sh
# Lets a shell test print TAP. It gives the test the scratch folder $tmp.

tmp=$(mktemp -d) || exit
trap 'rm -rf "$tmp"' EXIT
tap_count=0
tap_status=0

echo 'TAP version 13'

# check NAME COMMAND...: one test. It runs in a subshell, where any command that fails ends it.
# Its output is shown if it fails.
check() {
	tap_name=$1
	tap_count=$((tap_count + 1))
	shift
	(
		set -e
		"$@"
	) >"$tmp/.tap" 2>&1
	# shellcheck disable=SC2181 # as a condition, the subshell would ignore set -e
	if [ $? -eq 0 ]; then
		echo "ok $tap_count $tap_name"
	else
		awk '{ print "# " $0 }' "$tmp/.tap"
		echo "not ok $tap_count $tap_name"
		tap_status=1
	fi
}

# skip NAME REASON
skip() {
	tap_count=$((tap_count + 1))
	echo "ok $tap_count $1 # SKIP $2"
}

# set_for_test FILE VALUE: changes one setting until the test ends. It takes the test's EXIT trap.
set_for_test() {
	tap_setting=$1
	tap_was=$(cat "$1")
	trap 'echo "$tap_was" >"$tap_setting"' EXIT
	echo "$2" >"$1"
}

# equal ACTUAL EXPECTED
equal() {
	[ "$1" = "$2" ] && return
	printf 'expected: %s\n but got: %s\n' "$2" "$1"
	return 1
}

# contains TEXT PART
contains() {
	case $1 in *"$2"*) return 0 ;; esac
	printf 'expected to find: %s\nin: %s\n' "$2" "$1"
	return 1
}

# fails COMMAND...: it runs and says no. A crash, or a command that is not found, is not that.
fails() {
	tap_exit=0
	"$@" || tap_exit=$?
	[ $tap_exit -ge 1 ] && [ $tap_exit -le 125 ] && return
	echo "expected to fail, but ended with status $tap_exit: $*"
	return 1
}

# lacks TEXT PART
lacks() {
	case $1 in *"$2"*) ;; *) return 0 ;; esac
	printf 'expected not to find: %s\nin: %s\n' "$2" "$1"
	return 1
}

# prints_nothing COMMAND...: and succeeds.
prints_nothing() {
	tap_said=$("$@" 2>&1) || { printf 'failed: %s\n%s\n' "$*" "$tap_said" && return 1; }
	equal "$tap_said" ''
}

# fails_saying PART COMMAND...: it fails, and prints PART on either stream.
fails_saying() {
	tap_part=$1
	shift
	tap_said=$(fails "$@" 2>&1) || { printf '%s\n' "$tap_said" && return 1; }
	contains "$tap_said" "$tap_part"
}

# exits STATUS COMMAND...: it leaves what it printed in the files "out" and "err".
exits() {
	tap_wanted=$1 tap_exit=0
	shift
	"$@" >out 2>err || tap_exit=$?
	cat out err
	equal "$tap_exit" "$tap_wanted"
}

finish() {
	echo "1..$tap_count"
	exit "$tap_status"
}
