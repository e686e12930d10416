#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# upmc info names each obstacle, and its remedy removes it.
. "$UPMC_TEST_SUPPORT/tap.sh"
. "$UPMC_TEST_SUPPORT/board.sh"

paranoid=/proc/sys/kernel/perf_event_paranoid
rdpmc=$(rdpmc_file)
upmc=$(command -v upmc)

as_nobody() {
	su -s /bin/sh nobody -c "$upmc $*"
}

# A board's kernel may really lack kprobes, or want signed modules.
obstacles() {
	sed -n 's/^ *"id": "\(.*\)",$/\1/p' |
		grep -Ev "user-access$(guest_or_board '' '|sysctl-faults|secure-boot')" | xargs
}

all_is_well() {
	info=$(upmc info --json)
	found=$(echo "$info" | obstacles)
	equal "$found" ''
	contains "$info" '"backend": "module"'
	free=$(echo "$info" | sed -n 's/.*"counters": \([0-9]*\).*/\1/p')
	# With no fixed counters, the watchdog takes a general one.
	if grep -qE 'AuthenticAMD|HygonGenuine' /proc/cpuinfo; then
		free=$((free - $(cat /proc/sys/kernel/nmi_watchdog)))
	fi
	# The two fixed counters are not for user mode alone.
	[ "$(uname -m)" != riscv64 ] || free=$((free - 2))
	contains "$info" "\"free_counters\": $free,"
	upmc list --countable instructions | grep -q '^instructions  *module '
}

holders() {
	info=$(helpers/hold set 'upmc info')
	contains "$info" '1 upmc set: 2 counters for threads'
	contains "$info" 'hold (pid '
}

ordinary_user() {
	before=$(cat "$paranoid") mode=$(stat -c %a /dev/upmc)
	trap 'echo "$before" >$paranoid; chmod "$mode" /dev/upmc' EXIT
	chmod 600 /dev/upmc
	# Only a kernel that starts above 2 is known to have a level that denies everything.
	echo $((before > 3 ? before : 3)) >"$paranoid"
	equal "$(as_nobody info --json | obstacles)" 'permission paranoid'
	contains "$(as_nobody info)" 'usermod -aG upmc'
	if ! on_board || [ "$before" -gt 2 ]; then
		contains "$(as_nobody info --json)" '"backend": null'
	fi
	echo 1 >"$paranoid"
	equal "$(as_nobody info --json | obstacles)" permission
	contains "$(as_nobody info --json)" '"backend": "perf"'
	chmod 666 /dev/upmc
	info=$(as_nobody info --json)
	found=$(echo "$info" | obstacles)
	equal "$found" ''
	contains "$(helpers/hold set "su -s /bin/sh nobody -c '$upmc info'")" CAP_PERFMON
}

rdpmc_knob() {
	before=$(cat "$rdpmc") mode=$(stat -c %a /dev/upmc)
	trap 'echo "$before" >$rdpmc; chmod "$mode" /dev/upmc' EXIT
	echo 0 >"$rdpmc"
	equal "$(upmc info --json | obstacles)" rdpmc
	chmod 666 /dev/upmc
	contains "$(as_nobody info --json | obstacles)" rdpmc
}

not_loaded() {
	for _ in $(seq 50); do
		rmmod upmc && break
		sleep 0.1
	done
	equal "$(upmc info --json | obstacles)" not-loaded
	contains "$(upmc info)" 'modprobe upmc'
	contains "$(upmc info --json)" '"backend": "perf"'
}

# The guests have no UEFI firmware, so this puts its variable where the kernel would.
secure_boot() {
	mount -t tmpfs firmware /sys/firmware
	trap 'umount /sys/firmware' EXIT
	mkdir -p /sys/firmware/efi/efivars
	variable=/sys/firmware/efi/efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c
	printf '\006\000\000\000\000' >"$variable"
	equal "$(upmc info --json | obstacles)" not-loaded
	printf '\006\000\000\000\001' >"$variable"
	equal "$(upmc info --json | obstacles)" 'not-loaded secure-boot'
	contains "$(upmc info)" 'Secure Boot is on'
	contains "$(upmc info)" mokutil
}

check 'with the module nothing is in the way' all_is_well
check 'the holders of counters are named' holders
check 'an ordinary user is told about the group and perf_event_paranoid' ordinary_user
[ ! -e "$rdpmc" ] || check 'the rdpmc knob is named' rdpmc_knob
check 'without the module perf serves' not_loaded
if on_board; then
	skip 'Secure Boot is named' "it would hide this machine's /sys/firmware"
else
	check 'Secure Boot is named' secure_boot
fi
insmod "$UPMC_TEST_MODULE"
finish
