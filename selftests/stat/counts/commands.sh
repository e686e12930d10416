#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# Commands and whole-process benchmarks of a known length.
# shellcheck disable=SC2317 # check calls the functions
. "$UPMC_TEST_SUPPORT/tap.sh"
. "$UPMC_TEST_SUPPORT/board.sh"

slack=$((1000 + $(overcount 10000000)))

# between LEAST VALUE MOST
between() {
	echo "expected $2 to be from $1 to $3"
	[ "$1" -le "$2" ] && [ "$2" -le "$3" ]
}

# counted EVENTS ROUNDS: each count of instructions
counted() {
	upmc stat --csv -e "$1" helpers/family "$2" 2>&1 | awk -F, '$7 == "instructions" { print $13 }'
}

# Four spins of 10,000 rounds more, at 250 instructions each. Waking a thread may take a few more.
threads_and_children() {
	start_up=$(counted instructions 10000)
	between $((10000000 - slack)) $(($(counted instructions 20000) - start_up)) $((10000000 + slack))
	between 10000000 "$start_up" "$(guest_or_board 11000000 13000000)"
}

# The sleep is the namespace's first process. The tool stays outside, so its child sees no parent.
children_in_another_pid_namespace() {
	unshare --pid sh -c 'sleep 5 & exec upmc stat -e instructions helpers/family 1'
}

too_many_events_run_again() {
	nr=$(guest_or_board 9 32)
	many=$(yes instructions | head -n "$nr" | xargs)
	counted "$many" 10000 >"$tmp/counts"
	equal "$(wc -l <"$tmp/counts")" "$nr"
	between 0 $(($(sort -n "$tmp/counts" | tail -n 1) - $(sort -n "$tmp/counts" | head -n 1))) "$slack"
	[ "$(upmc stat -e "$many" echo ran 2>/dev/null | wc -l)" -ge 2 ]
}

agrees_with_perf() {
	perf stat -x, -o "$tmp/stat" -e instructions:u helpers/family 10000
	theirs=$(awk -F, '/instructions/ { print $1 }' "$tmp/stat")
	# perf adds to the command's environment, which the loader reads.
	between $((theirs - 20000)) "$(counted instructions 10000)" $((theirs + 1000))
}

# gate OPTION...: the work moves to other threads, and doubles.
gate() {
	helpers/offload -n 5 -w 1 -e instructions -o "$tmp/old.json" "$@"
	OFFLOAD=1 helpers/offload -n 5 -w 1 -e instructions -o "$tmp/new.json" "$@"
	upmc diff "$tmp/old.json" "$tmp/new.json" -m instructions -f 2% || echo "status $?"
}

moved_work_is_no_gain() {
	said=$(gate)
	contains "$said" 'of the work in other threads'
	contains "$said" 'cannot compare: other threads did'
	contains "$said" 'status 3'
}

the_whole_process_is_counted() {
	gate --process | tee "$tmp/out"
	grep -E "\\+($(guest_or_board 100 '99|100'))\\.[0-9]+% .*regression\$" "$tmp/out"
}

for name in threads_and_children children_in_another_pid_namespace too_many_events_run_again \
	moved_work_is_no_gain the_whole_process_is_counted; do
	check $name $name
done
[ "$UPMC_TEST_BOOT" != perf-tool ] || check agrees_with_perf agrees_with_perf
finish
