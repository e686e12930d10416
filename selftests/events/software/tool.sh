#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# The tool on a machine that may have no PMU.
. "$UPMC_TEST_SUPPORT/tap.sh"

# Each command says the same about the PMU as sysfs does.
pmu_or_not() {
	set -- /sys/bus/event_source/devices/cpu* /sys/bus/event_source/devices/arm*/cpus
	if [ -e "$1" ] || [ -e "$2" ] || [ -e /dev/upmc ]; then
		fails contains "$(upmc info --json)" '"id": "no-pmu"'
		return
	fi
	contains "$(upmc info --json)" '"id": "no-pmu"'
	contains "$(upmc info --json)" '"backend": null'
	contains "$(upmc info)" 'pass its PMU on'
	equal "$(upmc list --countable --csv 'cycles*')" 'EVENT,BACK END,RESOLVES TO,DESCRIPTION'
	fails upmc check >"$tmp/report"
	contains "$(cat "$tmp/report")" 'no PMU'
}

check 'a missing PMU is reported' pmu_or_not
finish
