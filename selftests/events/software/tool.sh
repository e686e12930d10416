#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# The tool on a machine that may have no PMU.
. "$UPMC_TEST_SUPPORT/tap.sh"

# Each command says the same about the PMU as sysfs does.
pmu_or_not() {
	set -- /sys/bus/event_source/devices/cpu* /sys/bus/event_source/devices/arm*/cpus
	json=$(upmc info --json)
	if [ -e "$1" ] || [ -e "$2" ] || [ -e /dev/upmc ]; then
		lacks "$json" '"id": "no-pmu"'
		return
	fi
	contains "$json" '"id": "no-pmu"'
	contains "$json" '"backend": null'
	text=$(upmc info)
	contains "$text" 'pass its PMU on'
	text=$(upmc list --countable --csv 'cycles*')
	equal "$text" 'EVENT,BACK END,RESOLVES TO,DESCRIPTION'
	fails_saying 'no PMU' upmc check
}

check 'a missing PMU is reported' pmu_or_not
finish
