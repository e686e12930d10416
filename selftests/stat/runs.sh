#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# How a command is run: its input, its preparation, its place, and which of its runs are whole.
# shellcheck disable=SC2016,SC2317 # the commands' shells expand them; check calls the functions
. "$UPMC_TEST_SUPPORT/tap.sh"

cp helpers/pages "$(command -v upmc)" "$tmp"
chmod 755 "$tmp"
export UPMC_EVENTS=page-faults
exec </dev/null

# between LEAST VALUE MOST
between() {
	echo "expected $2 to be from $1 to $3"
	[ "$1" -le "$2" ] && [ "$2" -le "$3" ]
}

# records FILE: the flaw of each, and the lengths that its series have.
records() {
	jq -r '[.benchmarks[] | "\(.flaw // "whole"): \([.metrics[].counts | length] | unique | join("/"))"] | join("; ")' "$1"
}

# most QUANTITY FILE
most() {
	jq --arg name "$1" '[.benchmarks[].metrics[] | select(.name == $name) | .counts[]] | max' "$2"
}

await() {
	until [ -s "$1" ]; do sleep 0.02; done
}

a_file_is_rewound_to_where_it_was() {
	printf 'head\nbody\n' >data
	equal "$({ read -r _ && upmc stat --warm-up 1 -r 2 cat; } <data | xargs)" 'body body body'
}

the_input_is_opened_anew() {
	echo 0 >data
	upmc stat -r 3 --input data --prepare 'expr "$(cat data)" + 1 >new; mv new data' cat >out
	equal "$(xargs <out)" '1 2 3'
	fails_saying 'cannot open the input absent: No such file' upmc stat --input absent true
	fails_saying 'is a folder' upmc stat --input . true
}

a_pipe_serves_once() {
	equal "$(echo data | upmc stat cat)" data
	mkfifo pipe
	exec 3<>pipe
	echo data >&3
	fails_saying 'give it with --input' upmc stat -r 2 touch ran <&3
	fails_saying 'give it with --input' upmc stat --warm-up 1 touch ran <&3
	fails_saying 'read only once' upmc stat -r 2 --input pipe touch ran
	fails test -e ran
	equal "$(head -n 1 <&3)" data
}

waiting_for_a_named_pipe_can_be_ended() {
	mkfifo pipe
	exits 124 timeout --foreground --kill-after 20 0.5 upmc stat --input pipe true
}

an_idle_or_empty_pipe_is_no_obstacle() {
	mkfifo pipe
	exec 3<>pipe
	upmc stat -r 3 -o idle.json true <&3
	equal "$(records idle.json)" 'whole: 3'
	true | upmc stat -r 3 -o empty.json cat
	equal "$(records empty.json)" 'whole: 3'
	upmc stat -r 3 -o unread.json sh -c 'echo late >&3' <&3
	equal "$(records unread.json)" 'whole: 3'
}

input_that_comes_late_is_noticed() {
	{ await started && seq 100000; } | exits 1 upmc stat -r 3 -o r.json sh -c 'echo >started; cksum'
	equal "$(cat out)" "$(seq 100000 | cksum)"
	contains "$(cat err)" 'give it with --input'
	equal "$(records r.json)" 'read an input that cannot be repeated: 1'
}

the_status_passes_whatever_becomes_of_the_counts() {
	exits 7 sh -c 'upmc stat sh -c "exit 7" 2>/dev/full'
	exits 0 sh -c 'upmc stat --json true 2>/dev/full'
	exits 7 sh -c 'upmc stat sh -c "exit 7" 2>&-'
	{ await closed && upmc stat true 2>&1 && echo 0 >status; } | { exec <&- && echo >closed; }
	equal "$(cat status)" 0
}

closed_streams_stay_closed() {
	probe='for fd in 0 1 2; do [ ! -e /proc/$$/fd/$fd ] || open=$open$fd; done; echo "[$open]" >>open'
	sh -c "$probe" <&- 2>&-
	upmc stat -r 2 sh -c "$probe" <&- 2>&-
	equal "$(xargs <open)" '[1] [1] [1]'
}

failed_runs_are_kept_apart() {
	fickle='echo >>log; case $(wc -l <log) in 2 | 4) exit 7 ;; 5) exit 3 ;; 7) kill -KILL $$ ;; esac'
	exits 137 upmc stat -r 9 -o r.json sh -c "$fickle"
	equal "$(records r.json)" \
		'whole: 3; exited with status 7: 2; exited with status 3: 1; was killed by signal 9 (Killed): 1'
	contains "$(cat err)" '4 of 7 runs were not whole: it exited with status 7 (2 times); it exited'
	rm log
	exits 137 upmc stat --ignore-failure -r 9 -o r.json sh -c "$fickle"
	equal "$(records r.json)" 'whole: 6; was killed by signal 9 (Killed): 1'
}

an_interruption_keeps_the_finished_runs_and_the_baseline() {
	upmc stat -r 2 -o r.json true
	cp r.json before
	upmc stat -r 9 -o r.json sh -c 'echo >>log; [ $(wc -l <log) -lt 4 ] || { echo >ready; exec sleep 60; }' 2>err &
	await ready
	kill $!
	wait $! || equal $? 143
	cmp r.json before
	equal "$(records r.partial.json)" 'whole: 3; was interrupted: 1'
	contains "$(cat err)" 'this one is in r.partial.json'
	grep ' 3 runs' err
}

an_interruption_between_runs_is_recorded() {
	upmc stat -r 9 -o r.json --prepare '[ ! -e ran ] || { echo >ready; exec sleep 60; }' touch ran &
	await ready
	kill $!
	wait $! || equal $? 143
	equal "$(records r.json)" 'whole: 1; was interrupted: 0'
}

a_stopped_run_is_not_whole() {
	upmc stat -o r.json sh -c 'echo $$ >pid; kill -STOP $$' &
	until grep -q '^State:.T' /proc/$!/status; do sleep 0.02; done
	kill -CONT "$(cat pid)"
	wait $!
	equal "$(records r.json)" 'was stopped for a while: 1'
}

children_that_are_left_are_noticed() {
	exits 0 upmc stat -r 2 -o r.json sh -c '[ -e pid ] || { sleep 60 & echo $! >pid; }'
	kill "$(cat pid)"
	equal "$(records r.json)" 'whole: 1; left children running, which were counted only in part: 1'
	contains "$(cat err)" '1 of 2 runs was not whole: it left children'
}

# Root may read every program.
as_user() {
	if [ "$(id -u)" -eq 0 ]; then
		setpriv --reuid 65534 --regid 65534 --clear-groups "$@"
	else
		"$@"
	fi
}

what_perf_lets_go_of_is_noticed() {
	cp ../pages unreadable
	chmod 111 unreadable
	as_user ../upmc stat ./unreadable 0 2>&1 | grep 'not wholly counted'
	for events in minor-faults page-faults,cpu-clock,task-clock; do
		as_user ../upmc stat -e "$events" sh -c './unreadable 50000; true' 2>&1 | grep 'not wholly counted'
		lacks "$(as_user ../upmc stat -e "$events" sh -c '../pages 50000; true' 2>&1)" 'not whole'
	done
	lacks "$(as_user ../upmc stat -e max-rss ./unreadable 0 2>&1)" 'not whole'
	# The kernel takes these page faults, and frees the pages after perf's last look.
	lacks "$(upmc stat dd if=/dev/zero of=/dev/null bs=50M count=1 2>&1)" 'not whole'
}

no_file_is_lost() {
	cp ../pages program
	fails_saying 'not a upmc result' upmc stat -o program touch ran
	cmp program ../pages
	upmc stat -o kept.json true
	chmod 444 kept.json
	chmod 777 .
	fails_saying read-only as_user ../upmc stat -o kept.json touch ran
	fails test -e ran
	for rank in 0 1; do OMPI_COMM_WORLD_RANK=$rank upmc stat -o r.json true; done
	ls r.json r-rank1.json
}

arguments_are_kept_from_other_users() {
	umask 022
	equal "$(upmc stat -o secret.json sh -c umask --password=x)" 0022
	upmc stat -o named.json --name job true --password=x
	upmc stat -o plain.json true
	equal "$(stat -c %a secret.json named.json plain.json | xargs)" '600 644 644'
	fails grep password named.json
}

name_of() {
	upmc stat -o - "$@" 2>/dev/null | jq -j '.benchmarks[0].name'
}

different_commands_have_different_names() {
	equal "$(name_of true -x a=b "it's" '*')" "true -x a=b it's *"
	for words in 'a b' '"a b"' "\"'a\" \"b'\"" 'a "" b' '"a " b'; do
		eval "name_of true $words"
		echo
	done >names
	for length in 300 3000; do
		for start in x xx; do
			long=$start$(printf "%0${length}d" 0 | sed 's/0/é/g')
			name_of true "$long" 1 | tee name
			echo
			name_of true "$long" 2
			echo
			between 256 "$(wc -c <name)" 1024 >&2
		done
	done >>names
	equal "$(sort -u names | wc -l)" 13
	fails grep -F '\x' names
}

# The oracle is GNU time. The tool itself holds more than the tolerance.
peak_memory_is_the_commands() {
	for pages in 0 5000; do
		/usr/bin/time -o theirs -f %M ../pages "$pages"
		upmc stat -e max-rss -o r.json ../pages "$pages"
		between $(($(cat theirs) - 600)) $(($(most max-rss r.json) / 1024)) $(($(cat theirs) + 600))
	done
}

peak_memory_goes_where_events_go() {
	UPMC_EVENTS='' upmc stat true 2>&1 | grep max-rss
	upmc stat -e 'MAX-RSS page-faults, each = (max-rss-0) / 50000' -o r.json ../pages 50000
	equal "$(jq -r '[.benchmarks[0].metrics[].name] | join(" ")' r.json)" 'time page-faults max-rss'
	each=$(upmc report --json r.json | jq '.rows[] | select(.metric == "each") | .median | round')
	between $(($(getconf PAGESIZE) * 9 / 10)) "$each" $(($(getconf PAGESIZE) * 11 / 10))
}

perfs_times_go_where_events_go() {
	upmc stat -e '{page-faults,User_Time}:u' -e 'busy = (user_time + system_time) / task-clock' \
		-e duration_time:u -o r.json ../pages 50000 2>table
	equal "$(jq -r '[.benchmarks[0].metrics[].name] | join(" ")' r.json)" \
		'time page-faults:u task-clock duration_time user_time system_time'
	equal "$(most duration_time r.json)" "$(most time r.json)"
	grep 'duration_time (ms)' table
	between 90 "$(upmc report --json r.json | jq '.rows[] | select(.metric == "busy") | .median * 100 | round')" 200
}

perfs_other_options_get_advice() {
	fails_saying 'there is no option -p: upmc does not attach' upmc stat -p 1 true
	fails_saying 'there is no option --field-separator=,: use --csv' upmc stat --field-separator=, true
	fails_saying 'unknown option -Z' upmc stat -Z true
}

the_preparation_comes_first_and_is_not_counted() {
	upmc stat --warm-up 2 -r 2 -o r.json --prepare '../pages 9000; printf p >>log' sh -c 'printf c >>log'
	equal "$(cat log)" pcpcpcpc
	equal "$(records r.json)" 'whole: 2'
	between 1 "$(most page-faults r.json)" 2000
	exits 1 upmc stat -r 3 -o cut.json --prepare 'test ! -e ran' touch ran
	contains "$(cat err)" 'the preparation "test ! -e ran" failed with the status 1'
	equal "$(records cut.json)" 'whole: 1; was cut short: 0'
	exits 0 upmc stat --warm-up 0 true
	exits 2 upmc stat --warm-up '' true
}

the_command_is_pinned() {
	show='sed -n "s/Cpus_allowed_list:.//p" /proc/self/status'
	all=$(sh -c "$show")
	equal "$(upmc stat --cpu "${all##*[,-]}" --prepare "$show >prepared" sh -c "$show")" "${all##*[,-]}"
	equal "$(cat prepared)" "$all"
	fails_saying 'cannot run on CPU 8000' upmc stat --cpu "$all,8000" true
	exits 2 upmc stat --cpu first true
}

# The oracle is the shell.
a_line_means_what_it_does_to_the_shell() {
	printf '#!/bin/sh\nprintf "[%%s]" "$A" "$@" >said\n' >say
	chmod +x say
	while read -r line; do
		/bin/sh -c "$line"
		mv said expected
		upmc stat --prepare "$line" true 2>/dev/null
		equal "$(cat said)" "$(cat expected)"
	done <<-'EOT'
		./say a  'b  c' "d 'e'" '' f"g"'h' B=1 '$x' "*"
		A=1 A='2 3' ./say
		PATH=.:/bin say
		./say s?y ~ $0 "$0" a\ b "\"" # comment
		A=~ ./say
		A=1; ./say
		exec ./say
		! ./say || true
	EOT
	fails_saying 'cannot run ./absent' upmc stat --prepare "A=1 ./absent 'a b'" true
	fails_saying 'failed with the status 2' upmc stat --prepare "./say 'open" true
}

# A shell's start takes about as many page faults as any small program's.
the_shell_is_not_counted() {
	upmc stat -o shell.json sh -c :
	upmc compare -r 3 -m page-faults -o kept : : || true
	between 0 "$(most page-faults "$(find kept -name '*.json' | head -n 1)")" $(($(most page-faults shell.json) / 2))
}

a_quiet_command_ends_whole() {
	for signal in TERM HUP USR1; do
		rm -f pids
		TMPDIR=$PWD upmc compare 'sleep 60 & a=$!; (trap "" TERM HUP USR1; sleep 60 & echo $a $! >pids); wait' true &
		await pids
		kill -s "$signal" $!
		wait $! || equal "$(kill -l $?)" "$signal"
		read -r child stubborn <pids
		fails test -e "/proc/$child"
		fails test -e "/proc/$stubborn"
		equal "$(ls)" pids
	done
}

progress_is_for_terminals() {
	script -qec 'upmc stat -r 3 sh -c "echo one line; sleep 0.6"' /dev/null | tr -d '\r' >out
	grep -Ex 'upmc stat: [12] of 3 runs done, about [0-9]+ s left' out
	equal "$(grep -cx 'one line' out)" 3
	lacks "$(upmc stat -r 3 sleep 0.6 2>&1)" 'runs done'
}

a_busy_machine_is_noticed() {
	cpu=$(sed -n 's/Cpus_allowed_list:.*[^0-9]//p' /proc/self/status)
	timeout 60 taskset -c "$cpu" sh -c 'while :; do :; done' &
	trap 'kill $!' EXIT
	work='timeout 0.5 sh -c "while :; do :; done"; true'
	exits 0 upmc stat --cpu "$cpu" -o children.json sh -c "$work"
	contains "$(cat err)" 'the machine was busy'
	contains "$(jq .conditions.busy children.json)" 'other work took'
	exits 0 upmc stat --cpu "$cpu" -o sleep.json sleep 2
	equal "$(jq .conditions.busy sleep.json)" null
}

in_a_folder() {
	mkdir -m 755 "$tmp/$1"
	cd "$tmp/$1"
	"$1"
}

for name in a_file_is_rewound_to_where_it_was the_input_is_opened_anew a_pipe_serves_once \
	waiting_for_a_named_pipe_can_be_ended an_idle_or_empty_pipe_is_no_obstacle input_that_comes_late_is_noticed \
	the_status_passes_whatever_becomes_of_the_counts closed_streams_stay_closed failed_runs_are_kept_apart \
	an_interruption_keeps_the_finished_runs_and_the_baseline an_interruption_between_runs_is_recorded \
	a_stopped_run_is_not_whole children_that_are_left_are_noticed what_perf_lets_go_of_is_noticed \
	no_file_is_lost arguments_are_kept_from_other_users different_commands_have_different_names \
	perfs_times_go_where_events_go perfs_other_options_get_advice \
	peak_memory_goes_where_events_go the_preparation_comes_first_and_is_not_counted the_command_is_pinned \
	a_line_means_what_it_does_to_the_shell the_shell_is_not_counted a_quiet_command_ends_whole \
	progress_is_for_terminals a_busy_machine_is_noticed peak_memory_is_the_commands; do
	# The sanitizers' memory cannot be kept from a command.
	[ "$name:${UPMC_TEST_SANITIZED:-}" = peak_memory_is_the_commands:1 ] || check $name in_a_folder $name
done
finish
