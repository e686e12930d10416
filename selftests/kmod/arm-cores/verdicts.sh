#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# upmc check reaches both clusters, on both back ends and with its own perf events.
. "$UPMC_TEST_SUPPORT/tap.sh"

# The emulator's instruction counts are too inexact on two CPUs for the check to pass.
reaches_both() {
	report=$(UPMC_BACKEND=$1 upmc check --quick --json) || true
	equal "$(echo "$report" | grep -c "\"backend\": \"$1\"")" 2
	lacks "$report" 'not compared with perf'
	lacks "$report" 'core type'
}

if [ "$UPMC_TEST_BOOT" = late-cluster ]; then
	skip 'both clusters' 'perf has no PMU for the second cluster'
else
	check 'both clusters, through the module' reaches_both module
	check 'both clusters, through perf' reaches_both perf
fi
finish
