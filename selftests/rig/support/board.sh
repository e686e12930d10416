# SPDX-License-Identifier: MIT OR GPL-2.0-only
# shellcheck shell=sh
# How a real board differs from a guest, as in board.h.

on_board() {
	[ -n "${UPMC_TEST_BOARD:-}" ]
}

# guest_or_board GUEST BOARD: prints the one that applies.
guest_or_board() {
	if on_board; then echo "$2"; else echo "$1"; fi
}

# overcount INSTRUCTIONS: how many too many silicon may count.
overcount() {
	guest_or_board 0 $(($1 / 1000 + 100))
}

# Prints the file that allows RDPMC. A hybrid CPU has it under another name.
rdpmc_file() {
	for rdpmc_pmu in cpu_core cpu; do
		[ ! -d "/sys/bus/event_source/devices/$rdpmc_pmu" ] || break
	done
	echo "/sys/bus/event_source/devices/$rdpmc_pmu/rdpmc"
}

# Prints the file that lets user mode read perf's counters, on either architecture.
user_reads_file() {
	if [ -e "$(rdpmc_file)" ]; then
		rdpmc_file
	else
		echo /proc/sys/kernel/perf_user_access
	fi
}
