#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# Over its three boots, a guest makes a million measurements.
. "$UPMC_TEST_SUPPORT/tap.sh"

leaks=/sys/kernel/debug/kmemleak

# Shows the output as it comes, so that a crash does not take the seed with it.
run() {
	"$@" | awk '{ print "# " $0; fflush() }' >&3
}

# The kernel's module loader reports some of its own failed allocations with a stack trace. All
# else in the log goes to the judge.
faults() {
	run helpers/inject
	dmesg -c | awk '
		/cut here|vmalloc error/ { in_report = 1 }
		{ text = text "@@upmc kernel " $0 "\n" }
		/end trace|pages reserved/ { in_report = 0 }
		!in_report {
			if (text !~ /vmalloc error|WARNING: .* jump_label_/)
				printf "%s", text
			text = ""
		}
		END { printf "%s", text }' >&3
}

# An object is reported once it is five seconds old, and has looked the same in two scans.
scan_without_the_module() {
	rmmod upmc
	sleep 6
	echo scan >"$leaks"
	echo scan >"$leaks"
}

nothing_leaked() {
	scan_without_the_module
	found=$(cat "$leaks")
	equal "$found" ''
}

# What the kernel has leaked while it booted is not the module's.
echo scan=off >"$leaks"
scan_without_the_module
echo clear >"$leaks"
dmesg -c | grep -v 'kmemleak: ' | sed 's/^/@@upmc kernel /'
insmod "$UPMC_TEST_MODULE"

exec 3>&1
# shellcheck disable=SC3040 # busybox has it
set -o pipefail
case $UPMC_TEST_BOOT in
exact)
	check stress run helpers/mix 200000
	check fuzz run helpers/fuzz 40000
	check faults faults
	check reloads run helpers/reload 20
	;;
smp)
	check stress run helpers/mix 400000
	# QEMU runs one CPU at a time, so each wait for the other takes a tenth of a second.
	check fuzz run helpers/fuzz 2000
	;;
quad)
	check stress run helpers/mix 400000
	;;
esac
check nothing_leaked nothing_leaked
finish
