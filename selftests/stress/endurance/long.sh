#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
. "$UPMC_TEST_SUPPORT/tap.sh"

check a_million_fuzzed_calls ./fuzz 1000000
if [ "$UPMC_TEST_GUEST" = armhf ]; then
	skip a_thousand_reloads 'loading a module is slow here'
else
	check a_thousand_reloads ./reload 1000
fi
finish
