#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# From real counts to the exit status of "upmc diff", and a disk that is really full.
. "$UPMC_TEST_SUPPORT/tap.sh"

run() {
	PLANTED=$1 ./helpers/planted --samples 9 --warm-up 1 --output "$2"
}

# verdict CHANGE STATUS TEXT
verdict() {
	run "$1" "$tmp/new.json"
	status=0
	out=$(upmc diff "$tmp/old.json" "$tmp/new.json" --metric instructions --fail-above 2%) || status=$?
	contains "$out" "$3"
	equal "$status" "$2"
}

full_disk() {
	mkdir "$tmp/disk"
	mount -t tmpfs -o size="$(wc -c <"$tmp/old.json")" full "$tmp/disk"
	trap 'umount "$tmp/disk"' EXIT
	cp "$tmp/old.json" "$tmp/disk/result.json"
	fails_saying 'result.json: No space left on device' run deleted "$tmp/disk/result.json"
	cmp "$tmp/old.json" "$tmp/disk/result.json"
	equal "$(ls -A "$tmp/disk")" result.json
}

check a_baseline_is_written run none "$tmp/old.json"
check an_unchanged_run_passes verdict none 0 unchanged
check three_percent_more_fails verdict slower 1 '+3.00%'
check a_deleted_benchmark_cannot_be_compared verdict deleted 3 'missing in NEW'
check a_full_disk_leaves_the_old_file_whole full_disk
finish
