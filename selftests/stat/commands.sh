#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# "upmc stat" as a user's command sees it, and the runner's repetitions.
. "$UPMC_TEST_SUPPORT/tap.sh"

offload=$PWD/helpers/offload
cd "$tmp" || exit

arguments_and_streams_pass() {
	printf 'a\0b' | upmc stat sh -c 'cat; printf "[%s]" "$@"; echo oops >&2' sh -e '' 'x  y' --help >out 2>err
	printf 'a\0b[-e][][x  y][--help]' | cmp - out
	equal "$(head -n 1 err)" oops
	grep task-clock err
	show='grep -E "^Sig(Blk|Ign)" /proc/self/status; ls /proc/self/fd; env'
	equal "$(trap '' USR1 && env upmc stat -- sh -c "$show" 2>/dev/null)" "$(trap '' USR1 && env sh -c "$show")"
}

the_status_passes() {
	exits 7 upmc stat -r 2 sh -c 'exit 7'
	grep '2 runs' err
	exits 127 upmc stat ./absent
	contains "$(cat err)" 'cannot run ./absent: No such file'
	exits 126 upmc stat /
	exits 139 upmc stat -r 5 sh -c 'kill -SEGV $$'
	grep '1 run: it was killed' err
	exits 2 upmc stat -r 0 true
	exits 1 upmc stat -e cycels touch ran
	exits 1 upmc stat -o /dev/null/x.json touch ran
	fails test -e ran
}

signals_are_passed_on() {
	upmc stat -r 9 sh -c 'trap "exit 42" TERM; touch ready; while :; do sleep 0.05; done' 2>err &
	until [ -e ready ]; do sleep 0.02; done
	kill $!
	status=0
	wait $! || status=$?
	equal "$status" 42
	grep '1 run: it was interrupted' err
}

children_are_counted() {
	touch='dd if=/dev/zero of=/dev/null bs=8000k count=1 conv=swab status=none'
	upmc stat -e page-faults:uk,'per = page-faults:uk / 2' -o two.json -l a=b sh -c "$touch; $touch"
	upmc stat -e page-faults:uk -o none.json sh -c :
	exits 3 upmc diff none.json two.json -m time -f 2%
	faults=$(jq '.benchmarks[0].metrics[1].counts[0]' two.json)
	[ "$faults" -gt "$(($(jq '.benchmarks[0].metrics[1].counts[0]' none.json) + 100))" ]
	equal "$(upmc report --json two.json | jq '.rows[-1].median * 2')" "$faults"
}

repetitions_and_the_list() {
	equal "$("$offload" --list -o listed.json)" compress
	fails test -e listed.json
	"$offload" -n 3 --repetitions 3 -o three.json
	upmc diff three.json three.json | grep ' 3/3 '
}

for name in arguments_and_streams_pass the_status_passes signals_are_passed_on children_are_counted \
	repetitions_and_the_list; do
	check $name $name
done
finish
