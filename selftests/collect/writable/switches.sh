#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# The command and the module option for a writable PMU.
. "$UPMC_TEST_SUPPORT/tap.sh"

by_command() {
	upmc open-cycles on --writable
	contains "$(upmc open-cycles --json)" '"writable": true'
	equal "$(cat /sys/module/upmc/parameters/open_cycles_writable)" Y
	upmc open-cycles off
	contains "$(upmc open-cycles --json)" '"writable": false'
	fails upmc open-cycles off --writable
}

by_option() {
	rmmod upmc
	insmod "$UPMC_TEST_MODULE" open_cycles_writable=1
	contains "$(upmc open-cycles --json)" '"writable": true'
	rmmod upmc
}

check 'the command' by_command
check 'the module option' by_option
finish
