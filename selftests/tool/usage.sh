#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# What every command has in common, and what works on any machine.
. "$UPMC_TEST_SUPPORT/tap.sh"

# refused STATUS MESSAGE ARGUMENT...: upmc says so on standard error alone.
refused() {
	expected=$1 message=$2 status=0
	shift 2
	upmc "$@" >"$tmp/out" 2>"$tmp/err" || status=$?
	equal "$status" "$expected"
	contains "$(cat "$tmp/err")" "$message"
	diff /dev/null "$tmp/out"
}

common_options() {
	commands=$(upmc --help | awk '/^  [a-z]/ { print $1 }')
	contains "$commands" info
	version=$(upmc --version)
	contains "$version" 'upmc '
	for command in $commands; do
		help=$(upmc "$command" --help)
		contains "$help" "usage: upmc $command"
		contains "$help" --json
		equal "$(upmc help "$command")" "$help"
		equal "$(upmc "$command" --version)" "$version"
		contains "$(upmc "$command" --version --json)" '"upmc": "'
		refused 2 'unknown option --nonesuch' "$command" --nonesuch
	done
}

bad_command_lines() {
	refused 2 'usage: upmc COMMAND'
	refused 2 'unknown command "lsit"' lsit
	refused 2 'unknown command "\x1b[2J"' "$(printf '\033[2J')"
	refused 2 'unknown option -Z' list -Z
	refused 2 'unknown option --csv' info --csv
	refused 2 'unexpected argument "b"' list a b
	refused 2 'one of --json and --csv' list --json --csv
}

full_disk() {
	fails upmc list ticks >/dev/full 2>"$tmp/err"
	contains "$(cat "$tmp/err")" 'No space left'
}

list_patterns() {
	equal "$(upmc list --csv 'ITLB-load*' | cut -d, -f1 | xargs)" 'EVENT iTLB-loads iTLB-load-misses'
	contains "$(upmc list 'another cpu')" cpu-migrations
	contains "$(upmc list 'R3C:u, cpu/event=61/')" 'raw event 0x3d'
	contains "$(upmc --json list ticks)" '"kind": "timer"'
	refused 1 'the nearest name is "cycles"' list cycels
	[ "$(uname -m)" != x86_64 ] ||
		contains "$(LIBPFM_FORCE_PMU=hsw upmc list OFFCORE_RESPONSE_0:ANY_REQUEST:L3_HIT:SNP_ANY:u)" DMND_RFO
	refused 1 'no event matches' list 'qq*'
}

list_is_aligned() {
	upmc list fault >"$tmp/list"
	equal "$(awk '{ print NR == 1 ? index($0, "RESOLVES") : index($0, "PERF_COUNT") }' "$tmp/list" |
		grep -v '^0$' | sort -u | wc -l)" 1
}

check 'every command has help, a version and JSON' common_options
check 'bad command lines are refused' bad_command_lines
check 'output that cannot be written is an error' full_disk
check 'list takes parts, patterns and event lists' list_patterns
check 'list is aligned' list_is_aligned
finish
