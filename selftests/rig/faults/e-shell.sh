#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
. "$UPMC_TEST_SUPPORT/tap.sh"

fails_midway() {
	equal 1 2
	true
}

check fails_midway fails_midway
finish
