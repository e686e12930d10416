#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# On CPUs of different types, --cpu does what taskset does around the whole tool.
# shellcheck disable=SC2317 # check calls the functions
. "$UPMC_TEST_SUPPORT/tap.sh"

# described COMMAND...: the core type and the events of the result that it prints.
described() {
	"$@" | grep -Eo '"(core_type|events|flaw)":"[^"]*"'
}

as_with_taskset() {
	for cpu in 0 1; do
		expected=$(described taskset -c "$cpu" upmc stat -o - true)
		equal "$(described taskset -c $((1 - cpu)) upmc stat --cpu "$cpu" -o - true)" "$expected"
		lacks "$expected" flaw
	done
}

check as_with_taskset as_with_taskset
finish
