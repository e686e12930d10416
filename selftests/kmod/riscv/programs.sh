#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# The runner, regions and the tool work on either back end, and say which modes they count.
. "$UPMC_TEST_SUPPORT/tap.sh"
. "$UPMC_TEST_SUPPORT/board.sh"

# The tables are to be those of the board that this guest stands for.
unset UPMC_EMULATOR

modes=:uk
if on_board; then
	upmc info | grep -q '^default events' || modes=
else
	case $UPMC_TEST_BOOT in exact | plain-fixed) modes= ;; esac
fi

runner() {
	table=$(examples/sort --samples 3 --warm-up 100 --filter '/16$|/256$')
	contains "$table" " cycles$modes "
	contains "$table" " instructions$modes "
	contains "$table" IPC
}

regions() {
	UPMC_OUTPUT=$tmp/regions-$UPMC_BACKEND examples/regions
	report=$(upmc report "$tmp/regions-$UPMC_BACKEND")
	contains "$report" "cycles$modes  instructions$modes "
	contains "$report" 'RISC-V 0x'
}

commands() {
	contains "$(upmc stat true 2>&1)" "instructions$modes "
	[ -z "$modes" ] || fails_saying 'add :uk' upmc stat -e instructions true
}

self_check() {
	report=$(upmc check --quick) || equal "$report" 'a pass'
	lacks "$report" 'not compared with perf'
	[ -z "$modes" ] || contains "$report" 'counts kernel mode too'
}

info() {
	text=$(upmc info)
	contains "$text" "back end             $UPMC_BACKEND"
	contains "$text" mvendorid
	lacks "$text" 'the NMI watchdog'
	[ -z "$modes" ] || contains "$text" cycles:uk,instructions:uk
}

check_all() {
	export UPMC_BACKEND="$1"
	for name in runner regions commands self_check info; do
		check "${name}_on_$1" $name
	done
}

# With this setting perf counts both modes whatever it is asked for, which is no fault of the PMU.
self_check_beside_the_legacy_setting() {
	set_for_test /proc/sys/kernel/perf_user_access 2
	upmc check --quick
}

loads_with_open_cycles() {
	insmod "$UPMC_TEST_MODULE" open_cycles=1
	equal "$(upmc open-cycles)" on
	equal "$(upmc open-cycles off)" off
}

check_all module
check self_check_beside_the_legacy_setting self_check_beside_the_legacy_setting
# The last references to the module are dropped a little after its users have gone.
sleep 2
check the_module_unloads rmmod upmc
check_all perf
check loads_with_open_cycles loads_with_open_cycles
finish
