# SPDX-License-Identifier: MIT OR GPL-2.0-only
# shellcheck shell=sh
# How a job reports, in a guest, on the host or on a board. Marks frame each step's output:
#
#   @@upmc begin NAME SECONDS   a step starts, and may take this long
#   @@upmc stdout TEXT          a piece of its output where relay.c frames that, with printf's escapes
#   @@upmc stderr TEXT          the same for its standard error
#   @@upmc kernel TEXT          a line that the kernel or a sanitizer logged meanwhile
#   @@upmc end STATUS           its exit status
#   @@upmc done                 the job is over
#   @@upmc late                 the host's watchdog asked the guest to end the step
#   @@upmc hung                 the host's watchdog ended the guest
#
# A mark may follow an unfinished line. Whoever sources this defines before_step and kernel_log,
# and has set $scratch to a folder.

# A test may hide a program's output or expect it to fail, so sanitizers report to files.
# shellcheck disable=SC2154
reports=$scratch/sanitizer
export ASAN_OPTIONS="log_path=$reports:handle_segv=0:allocator_may_return_null=1"
export TSAN_OPTIONS="log_path=$reports" UBSAN_OPTIONS="log_path=$reports:print_stacktrace=1"

sanitizer_log() {
	for report in "$reports".*; do
		[ ! -f "$report" ] || { awk 1 "$report" && rm "$report"; }
	done
}

mark() {
	echo "@@upmc $*"
}

# step NAME SECONDS COMMAND...
step() {
	mark begin "$1" "$2"
	shift 2
	step_status=0
	before_step && "$@" </dev/null || step_status=$?
	{ kernel_log; sanitizer_log; } | sed 's/^/@@upmc kernel /'
	mark end $step_status
	return $step_status
}

# The last references to the module are dropped a little after its users have gone.
unload() {
	for _ in $(seq 50); do
		[ -d /sys/module/upmc ] || return 0
		rmmod upmc 2>/dev/null || sleep 0.1
	done
	rmmod upmc
}
