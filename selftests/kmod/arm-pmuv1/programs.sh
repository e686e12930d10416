#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# The runner, regions and the tool work on a PMU without a mode filter, and say what they count.
. "$UPMC_TEST_SUPPORT/tap.sh"

# The tables are to be those of the board that this guest stands for.
unset UPMC_EMULATOR

runner() {
	table=$(examples/sort --samples 3 --warm-up 100 --filter '/16$|/256$')
	contains "$table" cycles:uk
	contains "$table" instructions:uk
	contains "$table" IPC
}

regions() {
	UPMC_OUTPUT=$tmp/regions examples/regions
	report=$(upmc report "$tmp/regions")
	contains "$report" 'cycles:uk  instructions:uk'
}

self_check() {
	report=$(upmc check --quick) || equal "$report" 'a pass'
	contains "$report" 'counts kernel mode too'
	lacks "$report" 'not compared with perf'
}

info() {
	text=$(upmc info)
	contains "$text" cycles:uk,instructions:uk
	json=$(upmc info --json)
	lacks "$json" '"backend": null'
}

check 'the runner' runner
check 'regions' regions
check 'upmc check' self_check
check 'upmc info' info
finish
