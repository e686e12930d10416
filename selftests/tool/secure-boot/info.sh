#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# A locked-down kernel rejects the unsigned module, and upmc info says so.
. "$UPMC_TEST_SUPPORT/tap.sh"

rejected() {
	mount -t securityfs security /sys/kernel/security
	fails insmod "$UPMC_TEST_MODULE"
	info=$(upmc info)
	contains "$info" 'Secure Boot'
	contains "$info" mokutil
	contains "$info" 'perf: the upmc module is not loaded'
}

check 'a rejected module is explained' rejected
finish
