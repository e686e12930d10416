#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# On a machine without a PMU, the module says why it will not load and the library what still works.
. "$UPMC_TEST_SUPPORT/tap.sh"

loading_is_refused() {
	fails_saying 'No such device' insmod "$UPMC_TEST_MODULE"
	contains "$(dmesg | grep 'upmc: ')" PMU
	fails test -e /dev/upmc
}

cycles_fails_and_names_ticks() {
	fails_saying PMU helpers/open cycles
	fails_saying ticks helpers/open cycles
}

check 'loading is refused with a reason' loading_is_refused
check 'cycles fails, and the message names ticks' cycles_fails_and_names_ticks
check 'ticks counts' helpers/open ticks
finish
