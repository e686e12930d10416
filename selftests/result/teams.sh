#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# How a report adds up the regions of several threads.
. "$UPMC_TEST_SUPPORT/tap.sh"

coroutines_are_noted() {
	jq '.regions[0].in_coroutine = 1' data/formats/1.json >"$tmp/one.json"
	upmc report "$tmp/one.json" "$tmp/one.json" | grep '^solve .* 2 in a coroutine, may include other work, last read'
	plain=$(upmc report data/formats/1.json)
	lacks "$plain" coroutine
}

check coroutines_are_noted coroutines_are_noted
finish
