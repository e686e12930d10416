#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# The tool on an Intel hybrid whose two core types perf drives as one PMU.
# shellcheck disable=SC2317 # check calls the functions
. "$UPMC_TEST_SUPPORT/tap.sh"

stat_refuses_a_cores_own_event() {
	fails_saying 'one PMU' upmc stat -e r00c0 -- touch "$tmp/ran"
	fails_saying 'one PMU' taskset -c 0 upmc stat -e r00c0 -- taskset -c 1 touch "$tmp/ran"
	test ! -e "$tmp/ran"
}

stat_counts_generic_events_on_either_type() {
	for cpu in 0 1; do
		said=$(upmc stat -e instructions,cycles -- taskset -c "$cpu" true 2>&1)
		echo "$said" | grep -E ' instructions +[1-9]'
	done
}

a_formula_for_one_type_is_refused() {
	printf 'cpu any = .\n[any]\nmine = cycles\n' >"$tmp/metrics"
	fails_saying 'one core type' env UPMC_METRICS="$tmp/metrics" upmc stat -e mine -- true
}

info_has_one_pmu_and_two_types() {
	said=$(upmc info)
	contains "$said" 'cpu, on all CPUs'
	lacks "$said" cpu_core
	lacks "$said" "libpfm4's table"
	upmc info --json | grep -E '"core_types": ?2'
}

for name in stat_refuses_a_cores_own_event stat_counts_generic_events_on_either_type \
	a_formula_for_one_type_is_refused info_has_one_pmu_and_two_types; do
	check $name $name
done
finish
