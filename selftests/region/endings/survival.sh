#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# What a job has finished is there while it runs and after it is killed, and writing it does no harm.
. "$UPMC_TEST_SUPPORT/tap.sh"

helpers=$PWD/helpers
export UPMC_EVENTS=ticks

enter_new_folder() {
	cd "$(mktemp -dp "$tmp")"
}

steps_kept() {
	jq '.regions[] | select(.name == "step").calls' upmc-results/*
}

# survives SIGNAL STATUS: a second holds no more than 20 steps, however slow the machine is.
survives() {
	enter_new_folder
	mkfifo steps
	"$helpers/job" 1000 >steps &
	exec 3<steps
	while read -r step <&3 && [ "$step" -lt 45 ]; do :; done

	equal "$(ls /proc/$!/task)" $!
	# The sanitizer has handlers of its own.
	[ "$UPMC_TEST_BOOT" = asan-host ] || contains "$(grep SigCgt /proc/$!/status)" 0000000000000000
	report=$(upmc report upmc-results)
	contains "$report" 'is still running'
	contains "$report" '1 still open'
	contains "$report" '  step'

	kill -"$1" $!
	exits "$2" wait $!
	last=$( (echo "$step" && cat <&3) | tail -n 1)
	[ "$(steps_kept)" -ge $((last - 20)) ]
	[ "$(steps_kept)" -le $((last + 1)) ]
	exits 3 upmc diff -m ticks --fail-above 1000% upmc-results upmc-results
}

# at_once HOW: the process, or its worker, ends in that way right after its first region.
at_once() {
	enter_new_folder
	"$helpers/end" "$1"
	equal "$(jq -r 'select(.conditions.flaw) | .regions[] | "\(.name):\(.calls)"' upmc-results/*)" "$2"
}

a_limit_on_files_spares_the_program() {
	enter_new_folder
	said=$(ulimit -f 1 && "$helpers/job" 1 300 2>&1)
	contains "$said" 'File too large'
	equal "$(echo "$said" | tail -n 1)" 'done'
	prints_nothing find upmc-results -name '.*'
}

# Nor does the warning, which has nowhere to go.
so_does_a_limit_that_standard_error_has_reached() {
	enter_new_folder
	said=$(ulimit -f 0 && "$helpers/job" 1 2>errors)
	equal "$(echo "$said" | tail -n 1)" 'done'
}

a_failing_checkpoint_warns_once() {
	enter_new_folder
	touch upmc-results
	said=$("$helpers/job" 25 2>&1)
	equal "$(echo "$said" | grep -c 'may not survive')" 1
}

check survives_sigterm survives TERM 143
check survives_sigkill survives KILL 137
check the_first_region_survives_exec at_once exec done:1
check the_first_region_survives__exit at_once vanish done:1
check a_workers_first_region_survives at_once worker work:1
for name in a_limit_on_files_spares_the_program so_does_a_limit_that_standard_error_has_reached \
	a_failing_checkpoint_warns_once; do
	check $name $name
done
finish
