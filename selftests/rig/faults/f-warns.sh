#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
. "$UPMC_TEST_SUPPORT/tap.sh"

check loads insmod fault.ko
rmmod fault
finish
