#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# The command and the module option for a writable PMU.
. "$UPMC_TEST_SUPPORT/tap.sh"

writable_is() {
	state=$(upmc open-cycles --json)
	contains "$state" "\"writable\": $1"
}

by_command() {
	upmc open-cycles on --writable
	writable_is true
	equal "$(cat /sys/module/upmc/parameters/open_cycles_writable)" Y
	upmc open-cycles off
	writable_is false
	fails_saying writable upmc open-cycles off --writable
}

by_option() {
	rmmod upmc
	insmod "$UPMC_TEST_MODULE" open_cycles_writable=1
	writable_is true
	rmmod upmc
}

check 'the command' by_command
check 'the module option' by_option
finish
