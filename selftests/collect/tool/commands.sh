#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# upmc collect, ps, monitor and open-cycles, with the module and two CPUs.
# shellcheck disable=SC2317 # check calls the functions
. "$UPMC_TEST_SUPPORT/tap.sh"
. "$UPMC_TEST_SUPPORT/board.sh"

cpu1=/sys/devices/system/cpu/cpu1/online
watchdog=/proc/sys/kernel/nmi_watchdog
case $(uname -m) in
x86_64) arm=false fault=SEGV ;;
*) arm=true fault=ILL ;;
esac

# Prints what a command says, which must fail with this status.
ends_with() {
	wanted=$1
	shift
	status=0
	"$@" 2>&1 || status=$?
	equal "$status" "$wanted" >&2
}

# refuses PART COMMAND...: the command says PART, and ends with status 1.
refuses() {
	part=$1
	shift
	said=$(ends_with 1 "$@")
	contains "$said" "$part"
}

compact() {
	tr -d ' \n' <"$1"
}

await() {
	for _ in $(seq 500); do
		"$@" && return
		sleep 0.02
	done
	return 1
}

table() {
	upmc collect --cpu ' 1, 0 - 1, ' --time '20 MS' -e 'Cycles, cycles:k,' >"$tmp/out" 2>"$tmp/err"
	cat "$tmp/out" "$tmp/err"
	[ ! -s "$tmp/err" ]
	equal "$(awk '{ printf "%s ", $1 }' "$tmp/out")" 'CPU 0 1 all '
	awk 'NR == 1 { width = length; if ($4 != "cycles" || $5 != "cycles:k") exit 1 }
		length != width { exit 1 }
		NR == 2 || NR == 3 { sum += $3; if ($2 < 20 || $3 <= 0) exit 1 }
		NR == 4 && $2 != sum { exit 1 }' "$tmp/out"
}

# The tool is stopped for a while, which may merge intervals but not lose any time between them.
intervals_leave_no_gaps() {
	upmc collect --time 0.3s --interval 20ms -e cycles --csv >"$tmp/out" &
	await test -s "$tmp/out"
	# On a slow machine the collection may be over by now.
	if kill -STOP $!; then
		sleep 0.06
		kill -CONT $!
	fi
	wait $!
	cat "$tmp/out"
	equal "$(head -n 1 "$tmp/out")" cpu,start_ns,end_ns,cycles
	awk -F , -v cpus="$(guest_or_board 2 "$(grep -c ^processor /proc/cpuinfo)")" '
		NR > 1 { if ($2 != end[$1] + 0 || $3 <= $2) gap = 1; end[$1] = $3 }
		END { exit gap || NR < 5 || NR > 1 + 15 * cpus || end[0] < 3e8 || end[1] < 3e8 }' "$tmp/out"
}

json_intervals_add_up() {
	upmc collect -C 1 -t 60ms -I 20ms -e cycles --json >"$tmp/out"
	contains "$(compact "$tmp/out")" '{"backend":"module","events":["cycles"],"time_ns":60000000,'
	contains "$(compact "$tmp/out")" '"interval_ns":20000000,"interrupted":false,"cpus":[{"cpu":1,'
	# The lines of bare numbers are the CPU's total, its intervals, and the grand total.
	awk '/^ *[0-9]+$/ { value[++nr] = $1; sum += $1 }
		END { exit nr < 3 || value[1] <= 0 || value[1] != value[nr] || sum != 3 * value[1] }' \
		"$tmp/out"
}

progress_and_ctrl_c() {
	ends_with 130 helpers/terminal 'Ctrl-C stops' upmc collect -C 0 -t 1h -e cycles >"$tmp/out"
	contains "$(cat "$tmp/out")" 'collecting: 0.'
	contains "$(cat "$tmp/out")" 'of 3600.0 s'
	tail -n 1 "$tmp/out" | awk '{ exit !($1 == 0 && $2 > 0 && $2 < 60000 && $3 + 0 > 0) }'
}

collect_refusals() {
	absent=$(($(sed 's/.*[-,]//' /sys/devices/system/cpu/possible) + 6))
	refuses "CPU $absent is offline or does not exist" upmc collect -C "0,$absent" -e cycles
	refuses 'software events' upmc collect -e cycles,page-faults
}

is_collecting() {
	upmc ps | grep -q 'upmc  *cpu 1  *collecting  *cycles$'
}

offline_in_mid_collection() {
	upmc monitor --json >"$tmp/notices" &
	monitor=$!
	upmc collect -t 1h -e cycles --json >"$tmp/out" 2>"$tmp/err" &
	await is_collecting
	echo 0 >"$cpu1"
	echo 1 >"$cpu1"
	kill -INT $! "$monitor"
	wait "$monitor"
	contains "$(cat "$tmp/notices")" '"what":"cpu-offline","cpu":1,"version":1}'
	contains "$(cat "$tmp/notices")" '"what":"cpu-online","cpu":1,"version":1}'
	if $arm; then
		ends_with 130 wait $!
		lacks "$(cat "$tmp/out")" null
	else
		ends_with 1 wait $!
		contains "$(cat "$tmp/err")" 'CPU 1: the counts are lost (the CPU went offline)'
		contains "$(compact "$tmp/out")" '"values":null,"error":"thecountsarelost'
		contains "$(compact "$tmp/out")" '"total":null'
		grep '"what":"lost".*"cpu":1,.*"loss":"offline"' "$tmp/notices"
	fi
	contains "$(compact "$tmp/out")" '"interrupted":true'
}

ps_keeps_names_as_text() {
	name=$(printf '=a,"b\033[2J')
	helpers/holder "$name" sh -ec "upmc ps; upmc ps --csv; upmc ps --json >$tmp/json" >"$tmp/out"
	cat "$tmp/out"
	grep -E '^ *[0-9]+ +[0-9]+ +root +=a,"b\\x1b\[2J +thread [0-9]+ +collected +cycles:u,cycles:k$' \
		"$tmp/out"
	contains "$(cat "$tmp/out")" ",root,\"'=a,\"\"b"
	contains "$(compact "$tmp/json")" '"uid":0,"user":"root","command":"=a,\"b\u001B[2J","tid":'
	contains "$(compact "$tmp/json")" '"loss":null,"events":[{"name":"cycles:u","counter":'
}

monitor_follows_a_set() {
	upmc monitor >"$tmp/out" &
	await test -s "$tmp/out"
	helpers/holder bench true
	kill -INT $!
	wait $!
	cat "$tmp/out"
	equal "$(awk 'NR > 1 { print $2, $6, $NF }' "$tmp/out" | xargs)" \
		"$(printf '%s bench cycles:u,cycles:k\n' opened collected closed | xargs)"
}

unprivileged() {
	refuses CAP_PERFMON helpers/as_nobody upmc collect
	refuses CAP_PERFMON helpers/as_nobody upmc ps
	refuses CAP_NET_ADMIN helpers/as_nobody upmc monitor
	refuses CAP_SYS_ADMIN helpers/as_nobody upmc open-cycles on
}

bare_read_faults() {
	status=0
	helpers/bare || status=$?
	equal "$(kill -l "$status")" "$fault"
}

is_amd() {
	grep -q -e AuthenticAMD -e HygonGenuine /proc/cpuinfo
}

# On Intel the NMI watchdog has the cycle counter. It comes back when the calling test ends.
free_the_cycle_counter() {
	$arm && return
	set_for_test "$watchdog" 0
}

open_cycles() {
	state=$(upmc open-cycles)
	equal "$state" off
	if is_amd; then
		refuses RDTSC upmc open-cycles on
		return
	fi
	free_the_cycle_counter
	bare_read_faults
	state=$(upmc open-cycles ON)
	equal "$state" on
	helpers/as_nobody helpers/bare
	equal "$(cat /sys/module/upmc/parameters/open_cycles)" Y
	contains "$(upmc info)" 'the open-cycles mode'
	upmc open-cycles off --json >"$tmp/out"
	contains "$(compact "$tmp/out")" '{"open_cycles":false,"supported":true'
	bare_read_faults
}

monitor_ends_with_the_module() {
	upmc monitor >"$tmp/notices" 2>"$tmp/err" &
	await test -s "$tmp/notices"
	await rmmod upmc
	ends_with 1 wait $!
	contains "$(cat "$tmp/err")" 'was unloaded'
	equal "$(wc -l <"$tmp/notices")" 1
}

module_parameter() {
	if is_amd; then
		fails insmod "$UPMC_TEST_MODULE" open_cycles=1
		contains "$(dmesg)" RDTSC
		return
	fi
	free_the_cycle_counter
	insmod "$UPMC_TEST_MODULE" open_cycles=1
	taskset 1 helpers/bare
	taskset 2 helpers/bare
	rmmod upmc
	bare_read_faults
}

for test in table intervals_leave_no_gaps json_intervals_add_up progress_and_ctrl_c \
	collect_refusals offline_in_mid_collection ps_keeps_names_as_text monitor_follows_a_set \
	unprivileged open_cycles monitor_ends_with_the_module module_parameter; do
	rm -f "$tmp"/*
	if [ $test = offline_in_mid_collection ] && [ ! -e $cpu1 ]; then
		skip $test 'this machine cannot take a CPU offline'
	else
		check $test $test
	fi
done
[ -d /sys/module/upmc ] || insmod "$UPMC_TEST_MODULE"
finish
