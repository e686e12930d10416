# SPDX-License-Identifier: MIT OR GPL-2.0-only
# shellcheck shell=sh disable=SC2154 # its variables are run_kselftest.sh's
# A board's results: a line of TAP for each program, and at the end the block to send back.

# begin_report PROGRAMS
begin_report() {
	number=0 passed=0 failed=0 skipped=0
	: >"$scratch/findings"
	printf 'TAP version 13\n1..%d\n' "$1"
}

describe_machine() {
	{
		echo "commit $(cat rig/commit), suites of the guest $guest, CPUs: $nr_cpus"
		uname -srvm
		[ ! -f /proc/device-tree/model ] || { tr -d '\0' </proc/device-tree/model && echo; }
		printf '\n$ upmc info\n'
		timeout 60 upmc info
		printf '\n$ upmc check\n'
		# Its first paragraph is the same, and it has a block of its own to send.
		timeout 600 upmc check | sed '1,/^$/d; /paste from here/d'
	} >"$scratch/machine" 2>&1 </dev/null
}

# tap_line RESULT [DIRECTIVE]: for the plan's current line.
tap_line() {
	number=$((number + 1))
	echo "$1 $number selftests: $suite: $program ($boot)${2:+ # $2}"
}

# report_trouble WHAT [DETAIL...]: a failure that belongs to no program.
report_trouble() {
	failed=$((failed + 1))
	{
		echo "FAIL $1"
		shift
		printf '%s\n' "$@" | sed '/^$/d; s/^/    /'
	} | tee -a "$scratch/findings" | sed 's/^/# /'
}

# report_skip REASON: for a whole program.
report_skip() {
	skipped=$((skipped + 1))
	echo "SKIP $boot $suite/$program: $1" >>"$scratch/findings"
	tap_line ok "SKIP $1"
}

# report_program LOG
report_program() {
	cat "$1" >>"$scratch/log"
	echo "run_test $suite $program $seconds" >"$scratch/job"
	echo '0 1 0' >"$scratch/totals" # in case the judge itself fails
	tr -d '\r\0' <"$1" | awk -f rig/judge.awk -v title="$boot" -v guest=board -v dir="$scratch" \
		-v warnings_file=rig/kernel-warnings | sed '$d' | tee -a "$scratch/findings" | sed 's/^/# /'
	read -r its_passed its_failed its_skipped <"$scratch/totals"
	passed=$((passed + its_passed)) failed=$((failed + its_failed)) skipped=$((skipped + its_skipped))
	if [ "$its_failed" -gt 0 ]; then
		tap_line 'not ok'
	elif [ "$its_passed" = 0 ]; then
		tap_line ok SKIP
	else
		tap_line ok
	fi
}

# Keeps the start of each failure's output, so that the block stays short.
findings() {
	awk '/^(FAIL|SKIP) / { lines = 0 } lines++ < 16' "$scratch/findings"
}

# Fails if anything has.
end_report() {
	echo "# The whole output is in $scratch/log, and the block below in $scratch/report.txt."
	{
		echo '-------- upmc test report: send everything from here --------'
		cat "$scratch/machine"
		echo
		findings
		echo "$passed passed, $failed failed, $skipped skipped"
		echo '-------- to here --------'
	} | tee "$scratch/report.txt"
	[ "$failed" = 0 ]
}
