#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# A run whose events do not fit the counters, so that it takes several passes.
# shellcheck disable=SC2016,SC2317 # the commands' shells expand them; check calls the functions
. "$UPMC_TEST_SUPPORT/tap.sh"
. "$UPMC_TEST_SUPPORT/board.sh"

many=$(yes instructions | head -n "$(guest_or_board 9 32)" | xargs)
cd "$tmp" || exit

each_pass_has_its_input_and_preparation() {
	echo line >data
	upmc stat -e "$many max-rss" -o whole.json --prepare 'echo prepared >>log' sh -c 'cat >>log' <data
	xargs <log | grep -Ex 'prepared line( prepared line)+'
	fails grep flaw whole.json
}

a_pipe_is_refused() {
	mkfifo pipe
	exec 3<>pipe
	echo line >&3
	fails_saying 'give it with --input' upmc stat -e "$many" touch ran <&3
	fails test -e ran
}

a_failure_in_a_later_pass_marks_the_run() {
	fails upmc stat -e "$many" -o failed.json sh -c '[ ! -e first ] || exit 5; : >first' </dev/null
	grep '"flaw":"exited with status 5"' failed.json
}

for name in each_pass_has_its_input_and_preparation a_pipe_is_refused a_failure_in_a_later_pass_marks_the_run; do
	check $name $name
done
finish
