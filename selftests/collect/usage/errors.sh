#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# What collect, ps, monitor and open-cycles say to a bad command line, and without the module.
# shellcheck disable=SC2317 # check calls the functions
. "$UPMC_TEST_SUPPORT/tap.sh"

# says STATUS TEXT ARGUMENT...
says() {
	wanted=$1 text=$2 status=0
	shift 2
	upmc "$@" >"$tmp/out" 2>"$tmp/err" || status=$?
	contains "$(cat "$tmp/err")" "$text"
	equal "$status" "$wanted"
	[ ! -s "$tmp/out" ]
}

has_help() {
	contains "$(upmc "$1" --help)" "usage: upmc $1"
	contains "$(upmc --help)" "  $1 "
}

for command in collect ps monitor open-cycles; do
	check "help_of_$command" has_help $command
	if [ -d /sys/module/upmc ]; then
		skip "${command}_without_the_module" 'it is loaded'
	else
		check "${command}_without_the_module" says 1 'modprobe upmc' $command
	fi
done
check time_without_a_unit says 2 'such as 200ms, not "200"' collect --time 200
check time_too_short says 2 '--time must be from 100us' collect --time 50us
check interval_too_short says 2 '--interval must be from 1000us' collect --interval 500us
check interval_too_long says 2 'longer than --time 1s' collect --interval 2s
check bad_cpu_list says 2 '--cpu takes a list' collect --cpu 3-1
check unknown_event says 1 '"cylces"' collect -e cylces
check neither_on_nor_off says 2 'expected on or off' open-cycles maybe
finish
