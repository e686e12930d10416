#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# The warning about a busy machine, on one where nothing else runs.
# shellcheck disable=SC2016,SC2317 # the commands' shells expand them; check calls the functions
. "$UPMC_TEST_SUPPORT/tap.sh"

# The first thread works too, so it waits for the others most of the time.
crowd='work() { i=0; while [ $i -lt 5000 ]; do i=$((i + 1)); done; }; work & work & work & work; wait'

its_own_children_are_no_other_work() {
	said=$(upmc stat --cpu 0 -r 2 sh -c "$crowd" 2>&1 </dev/null)
	contains "$said" '2 runs'
	lacks "$said" busy
}

another_process_is() {
	taskset -c 0 sh -c 'while :; do :; done' &
	trap 'kill $!' EXIT
	contains "$(upmc stat --cpu 0 -r 4 sh -c "${crowd%%work &*} work" 2>&1 </dev/null)" 'the machine was busy'
}

for name in its_own_children_are_no_other_work another_process_is; do
	check $name $name
done
finish
