#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# Commands and regions on two CPUs of different types: a result says where the work ran.
# shellcheck disable=SC2317 # check calls the functions
. "$UPMC_TEST_SUPPORT/tap.sh"

if [ "$UPMC_TEST_GUEST" = intel ]; then
	type0=performance type1=efficiency both='efficiency + performance'
else
	type0='Arm 0x41/0xd03' type1='Arm 0x41/0xd08' both="$type0 + $type1"
fi
export UPMC_EVENTS=task-clock
chmod 777 "$tmp"

# condition KEY FILE
condition() {
	sed -n "s/.*\"$1\":\"\\([^\"]*\\)\".*/\\1/p" "$2"
}

# stat_says TYPE CPU COMMAND...: with the tool on that CPU.
stat_says() {
	expected=$1 cpu=$2
	shift 2
	taskset -c "$cpu" upmc stat -o "$tmp/stat.json" -- "$@"
	equal "$(condition core_type "$tmp/stat.json")" "$expected"
}

a_command_that_pins_itself() {
	stat_says "$type0" 1 taskset -c 0 true
	stat_says "$type1" 0 taskset -c 1 true
	stat_says "$type1" 0 sh -c 'exec taskset -c 1 true'
}

a_command_that_inherits_its_place() {
	stat_says "$type0" 0 true
	stat_says "$type1" 1 true
}

a_command_that_moves() {
	stat_says "$both" 0 helpers/wander work 1 work
	stat_says "$both" 0 helpers/wander 1 work 0 work
	stat_says "$both" 0 sh -c 'helpers/wander 1 work; helpers/wander work; true'
}

runs_on_different_types() {
	taskset -c 0 upmc stat -r 2 -o "$tmp/stat.json" -- \
		sh -c "[ -e $tmp/second ] && exec taskset -c 1 true; : >$tmp/second"
	equal "$(condition core_type "$tmp/stat.json")" "$both"
}

where_perf_is_forbidden() {
	paranoid=$(sysctl -n kernel.perf_event_paranoid)
	sysctl -qw kernel.perf_event_paranoid=3
	helpers/as_nobody upmc stat -e '' -o "$tmp/pinned.json" -- taskset -c 1 true || true
	helpers/as_nobody upmc stat -e '' -o "$tmp/free.json" -- true || true
	sysctl -qw kernel.perf_event_paranoid="$paranoid"
	equal "$(condition core_type "$tmp/pinned.json")" "$type1"
	equal "$(condition core_type "$tmp/free.json")" unknown
}

the_governor_is_the_commands() {
	folder=/sys/devices/system/cpu/cpu1
	mount -t tmpfs none "$folder"
	mkdir "$folder/cpufreq"
	echo ondemand >"$folder/cpufreq/scaling_governor"
	taskset -c 0 upmc stat -o "$tmp/there.json" -- taskset -c 1 true || true
	taskset -c 1 upmc stat -o "$tmp/here.json" -- taskset -c 0 true || true
	umount "$folder"
	equal "$(condition governor "$tmp/there.json") $(condition governor "$tmp/here.json")" 'ondemand unknown'
}

equals_are_compared() {
	for cpu in 0 1; do
		taskset -c "$cpu" upmc stat -r 3 -o "$tmp/$cpu.json" -- taskset -c 0 true
	done
	said=$(upmc diff "$tmp/0.json" "$tmp/1.json" 2>&1)
	lacks "$said" core_type
	said=$(upmc compare -r 3 'taskset -c 1 true' 'taskset -c 1 true' 2>&1)
	lacks "$said" core_type
}

unequals_are_refused() {
	fails_saying "core_type is \"$type0\"" taskset -c 0 upmc compare -r 3 'taskset -c 0 true' 'taskset -c 1 true'
}

# regions_say TYPE STEP...
regions_say() {
	expected=$1
	shift
	rm -rf "$tmp/regions"
	UPMC_OUTPUT="$tmp/regions" helpers/wander "$@"
	equal "$(condition core_type "$tmp"/regions/*.json)" "$expected"
}

regions_that_stay() {
	regions_say "$type0" 0 a
	regions_say "$type0" 1 thread 0 a
	regions_say "$type1" 0 thread 1 a
}

regions_on_both_types() {
	regions_say "$both" 0 a 1 b
	regions_say "$both" 0 a thread 1 a
}

regions_that_may_have_moved() {
	regions_say unknown 0 a 1 a
	regions_say unknown 0 a 1 a 0
	regions_say unknown 0 a 1 a free
}

for name in a_command_that_pins_itself a_command_that_inherits_its_place a_command_that_moves \
	runs_on_different_types where_perf_is_forbidden the_governor_is_the_commands equals_are_compared \
	unequals_are_refused regions_that_stay regions_on_both_types regions_that_may_have_moved; do
	check $name $name
done
finish
