#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
. "$UPMC_TEST_SUPPORT/tap.sh"

check stress helpers/mix 20000 1
check fuzz helpers/fuzz 10000 1
check reload helpers/reload 3 1
finish
