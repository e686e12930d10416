#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# Commands, with events that not both core types have. CPU 0 has one type and CPU 1 the other.
# shellcheck disable=SC2317 # check calls the functions
. "$UPMC_TEST_SUPPORT/tap.sh"

pmu0=$(basename "$(dirname "$(grep -lx 0 /sys/bus/event_source/devices/*/cpus)")")

# only_on_cpu_0 LIST
only_on_cpu_0() {
	taskset -c 0 upmc stat -e "$1" -- true
	fails_saying 'another core type' taskset -c 0 upmc stat -e "$1" -- taskset -c 1 true
	fails_saying "$pmu0, as with \"taskset -c 0\"" upmc stat -e "$1" -- touch "$tmp/ran"
	fails_saying "$pmu0, as with \"taskset -c 0\"" taskset -c 1 upmc stat -e "$1" -- touch "$tmp/ran"
	test ! -e "$tmp/ran"
}

# shows METRIC CPU LIST
shows() {
	said=$(taskset -c "$2" upmc stat -e "$3" -- true 2>&1)
	contains "$said" "$1"
}

# on_either_type GROUP
on_either_type() {
	for cpu in 0 1; do
		shows "$1." "$cpu" "$1"
		fails_saying 'another core type' taskset -c "$cpu" upmc stat -e "$1" -- taskset -c $((1 - cpu)) true
	done
}

pinning_keeps_the_other_type_counted() {
	taskset -c 0 upmc stat -e instructions -- taskset -c 1 true
}

check an_event_that_names_its_type only_on_cpu_0 "$pmu0/instructions/"
check pinning_keeps_the_other_type_counted pinning_keeps_the_other_type_counted

# Linux's table for Gracemont has no L1-dcache-load-misses, and that for Golden Cove has.
if [ "$UPMC_TEST_GUEST" = intel ]; then
	check an_event_of_the_big_cores only_on_cpu_0 L1-dcache-load-misses
	check cache shows cache.l1d_miss_rate 0 cache
	check cache_on_a_small_core shows cache.l1i_mpki 1 cache
	for group in tlb topdown; do
		check $group on_either_type $group
		check ${group}_unpinned fails_saying 'taskset -c' upmc stat -e $group -- true
	done
fi
finish
