#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# Runs upmc's installed tests on this machine's own PMU. It prints TAP, and ends with one block
# to send back. It needs root, the usual shell tools or busybox, and nothing else outside its folder.

usage() {
	cat <<EOT
usage: run_kselftest.sh [-l] [-c SUITE]... [-t SUITE:PROGRAM]...
  -c, --collection SUITE     run only this suite, with its variants
  -t, --test SUITE:PROGRAM   run only this program
  -l, --list                 list the programs
The tests unload the module, take CPUs offline and change perf's settings. Use an idle machine.
EOT
}

die() {
	echo "$*" >&2
	exit 2
}

folder=$(cd "$(dirname "$0")" && pwd) || exit
chosen=''
while [ $# -gt 0 ]; do
	case $1 in
	-h | --help) usage && exit ;;
	-l | --list) exec cat "$folder/kselftest-list.txt" ;;
	-c | --collection | -t | --test)
		[ $# -gt 1 ] || die "$1 needs a value."
		awk -v name="$2" '$0 == name || index($0, name ":") == 1 || index($0, name "/") == 1 { found = 1 }
			END { exit !found }' "$folder/kselftest-list.txt" || die "There is no test '$2'. --list shows them."
		chosen="$chosen $2"
		shift 2
		;;
	*) usage >&2 && die "There is no option '$1'." ;;
	esac
done
[ "$(id -u)" = 0 ] || die "The tests need root."

# Some tests become the user nobody, who may have no way into the folder. So they run from a copy.
scratch=$(mktemp -d "${TMPDIR:-/tmp}/upmc-tests.XXXXXX") || exit
tests=$scratch/tests
trap 'rm -rf "$tests"' EXIT
cp -R "$folder" "$tests" && chmod -R a+rX "$scratch" && cd "$tests" || exit

export PATH="$tests/bin:$PATH:/usr/sbin:/sbin" LD_LIBRARY_PATH="$tests/lib" LC_ALL=C
export UPMC_TEST_BOARD=1 UPMC_TEST_SUPPORT="$tests/rig/support" UPMC_TEST_MODULE="$tests/upmc.ko"
UPMC_TEST_KERNEL=$(uname -r)
export UPMC_TEST_KERNEL
unset UPMC_BACKEND UPMC_CHECKPOINTS UPMC_EVENTS UPMC_LABELS UPMC_METRICS UPMC_OUTPUT UPMC_REGIONS

upmc --version >/dev/null ||
	die "These programs do not run here. They need the architecture that they were built for, a C library
at least as new as the builder's, and a TMPDIR that is not mounted noexec."

# shellcheck source=tools/vm/protocol.sh
. rig/protocol.sh
# shellcheck source=selftests/rig/support/steps.sh
. rig/support/steps.sh
# shellcheck source=selftests/rig/board/machine.sh
. rig/machine.sh
# shellcheck source=selftests/rig/board/report.sh
. rig/report.sh

# The guest whose suites fit this machine.
twin() {
	while read -r name pattern; do
		if grep -qE "$pattern" /proc/cpuinfo; then
			echo "$name"
			return
		fi
	done <rig/boards
	die "No suite is known to fit this CPU."
}

is_chosen() {
	[ -n "$chosen" ] || return 0
	for name in $chosen; do
		case $1 in "$name" | "$name":* | "$name"/*) return 0 ;; esac
	done
	return 1
}

# The hook of protocol.sh. No program sees what an earlier one has left behind.
before_step() {
	put_settings_back
	set_as_in_a_guest
	mark_kernel_log
	if [ "$module" = 1 ]; then load; else unload; fi
}

# Runs the plan's current line, as the guest's boot would.
run_program() (
	# shellcheck disable=SC2086,SC2163 # a list of assignments
	export UPMC_TEST_BOOT="$boot" $variables
	run_test "$suite" "$program" "$seconds"
	mark 'done'
)

guest=$(twin) || exit
export UPMC_TEST_GUEST="$guest"
while read -r name boot cpus module suite program rest; do
	[ "$name" = "$guest" ] && is_chosen "$suite:$program" && echo "$boot $cpus $module $suite $program $rest"
done <rig/plan >"$scratch/plan"
[ -s "$scratch/plan" ] || die "None of those tests fits this CPU."

remember_machine
trap 'put_machine_back; rm -rf "$tests"' EXIT
trap 'stopped=1' HUP INT TERM
stopped=0

begin_report "$(wc -l <"$scratch/plan")"
if find_module; then has_module=1; else has_module=0; fi
describe_machine
while [ $stopped = 0 ] && read -r boot cpus module suite program seconds variables; do
	if [ "$module" -gt $has_module ]; then
		report_skip 'the module does not load'
	elif [ "$cpus" -gt "$nr_cpus" ]; then
		report_skip "it needs $cpus CPUs"
	else
		confine_to "$cpus"
		run_program >"$scratch/output" 2>&1
		[ $stopped = 1 ] || report_program "$scratch/output"
	fi
done <"$scratch/plan"
[ $stopped = 0 ] || report_trouble 'The run was interrupted'
end_report
