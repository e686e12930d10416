# SPDX-License-Identifier: MIT OR GPL-2.0-only
# shellcheck shell=sh
# Runs a test program as a step of tools/vm/protocol.sh.

in_suite() {
	(cd "$1" && exec timeout -s KILL "$3" "./$2" 2>&1)
}

# run_test SUITE PROGRAM SECONDS: from the folder that holds the suites.
run_test() {
	step "$1/$2" "$3" in_suite "$@" || true
}
