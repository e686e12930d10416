#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# The same options to perf stat and to upmc stat give the same counts.
. "$UPMC_TEST_SUPPORT/tap.sh"

# Each leaves lines of "NAME COUNT" in its file, in the order of the names.
by_perf() {
	perf stat -x ';' -o "$tmp/out" "$@"
	awk -F ';' 'NF > 3 { print $3, $1 }' "$tmp/out" | sort >"$tmp/perf"
}

by_upmc() {
	upmc stat --csv "$@" 2>"$tmp/out"
	awk -F , 'NR > 1 && $7 != "time" && $7 != "IPC" { print $7, $13 }' "$tmp/out" | sort >"$tmp/upmc"
}

# agree SLACK OPTION...: each count is within SLACK of perf's.
agree() {
	slack=$1
	shift
	by_perf "$@"
	by_upmc "$@"
	paste "$tmp/perf" "$tmp/upmc" | tee /dev/stderr | awk -v slack="$slack" '
		NF != 4 || $2 - $4 > slack || $4 - $2 > slack { exit 1 }
		END { if (!NR) exit 1 }'
}

# The two give the program different environments, which its start goes through.
same_counts() {
	agree 2000 "$@" helpers/work briefly
	awk '$2 > 1000000 { found = 1 } END { exit !found }' "$tmp/upmc"
}

# The kernel divides the time between the modes by its ticks, which are 4 ms apart.
the_three_times() {
	agree 13000000 -e duration_time:u,user_time -e system_time helpers/work
	equal "$(cut -d ' ' -f 1 "$tmp/upmc" | xargs)" 'duration_time system_time user_time'
	awk '$2 < 30000000 { exit 1 }' "$tmp/upmc"
}

# The shell moves to a cgroup of its own, so each of its sleeps is a switch to another.
cgroup_switches() {
	mkdir "$tmp/cgroup"
	mount -t cgroup -o perf_event none "$tmp/cgroup"
	trap 'umount "$tmp/cgroup"' EXIT
	mkdir "$tmp/cgroup/own"
	agree 2 -e cgroup-switches sh -c "echo \$\$ >$tmp/cgroup/own/cgroup.procs; for i in \$(seq 20); do usleep 1000; done"
	rmdir "$tmp/cgroup/own"
	awk '$2 < 20 { exit 1 }' "$tmp/upmc"
}

check repeated_options same_counts -e cycles:u -e instructions:u
check terms_on_an_event same_counts -e cycles/name=c/u,instructions/period=1000/u
check modifiers same_counts -e cycles:uH,instructions:uD
check a_weak_group same_counts -e '{cycles,instructions}:uW'
check the_three_times the_three_times
check cgroup_switches cgroup_switches
finish
