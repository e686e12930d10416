#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# A benchmark program's own table, where it is told that it runs under an emulator and where not.
. "$UPMC_TEST_SUPPORT/tap.sh"

# quantities EMULATOR OPTION...: the rows of one benchmark
quantities() {
	emulator=$1
	shift
	UPMC_EMULATOR=$emulator PLANTED=deleted ./helpers/planted --samples 3 --warm-up 1 "$@" >"$tmp/table"
	sed '1,/^BENCHMARK/d; s/^hot//' "$tmp/table" | awk '{ print $1 }' | xargs
}

real_counts_come_first() {
	equal "$(quantities QEMU -e cycles,instructions)" 'instructions time cycles'
	grep -x 'emulated, so only the counts of instructions are real: QEMU' "$tmp/table"
	equal "$(quantities QEMU -e ipc)" 'instructions time cycles ipc'
}

a_real_machine_has_time_first() {
	equal "$(quantities '' -e cycles,instructions)" 'time cycles instructions IPC'
	lacks "$(cat "$tmp/table")" emulated
}

check real_counts_come_first real_counts_come_first
check a_real_machine_has_time_first a_real_machine_has_time_first
finish
