#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# The installed tests run from their folder alone. The arm64 guest stands in for a board: it has no
# checkout and no compiler, and all of upmc and its libraries are taken out of it first.
. "$UPMC_TEST_SUPPORT/tap.sh"

# As in `make test`: another setting would have the module built again, and then back.
export WERROR=1 LOGS="$tmp/logs"
cd "$tmp" || exit

cat >on-the-board <<'EOT'
rmmod upmc
mv /upmc.ko /hidden
rm /bin/upmc /lib/libupmc* /lib/libjansson* /lib/libnl* /lib/libpfm* /lib/libgomp*
unset UPMC_TEST_EXACT
chmod 700 /root
settings() { cat /proc/sys/kernel/perf_* /proc/sys/kernel/core_pattern && ls /sys/module; }
# run NAME [OPTION...]
run() {
	name=$1
	shift
	settings >$name.before
	'my tests/run_kselftest.sh' "$@" >$name.out 2>&1
	echo $? >$name.status
	settings >$name.after
}
run whole
printf '%s\n' '#!/bin/sh' 'echo 1..1; echo "# planted"; echo not ok 1 broken' \
	'sysctl -qw kernel.perf_event_paranoid=-1' >'my tests/set/control'
run failing -t set:control
echo spoilt >'my tests/upmc.ko'
run unloadable -t set:marks
run unknown -t set:nonesuch
rm -r 'my tests'
mv /hidden /upmc.ko
EOT

installs_and_boots() {
	make -s -C "$UPMC_TEST_SOURCE/selftests" install INSTALL_PATH='my tests' \
		CROSS_COMPILE=aarch64-linux-gnu- KERNEL=6.1
	"$UPMC_TEST_SOURCE/tools/vm-run" FILES="'my tests' on-the-board" OUT=back TIMEOUT=1200 CMD='sh on-the-board'
}

block() {
	sed -n '/^-------- upmc test report/,$p' "back/$1.out"
}

all_pass() {
	cat back/whole.out
	equal "$(cat back/whole.status)" 0
	block whole | tail -n 2 | grep -E '^[0-9]{3} passed, 0 failed, [0-9]+ skipped$'
	equal "$(tail -n 1 back/whole.out)" '-------- to here --------'
	contains "$(block whole)" "$(upmc --version | sed 's/.* //')"
	contains "$(block whole)" 'it needs 2 CPUs'
}

every_listed_program_is_reported() {
	sed -n 's/^ok [0-9]* selftests: \(.*\): \([^ ]*\) (.*/\1:\2/p' back/whole.out | sort -u |
		diff 'my tests/kselftest-list.txt' -
	equal "1..$(grep -c '^ok ' back/whole.out)" "$(sed -n 2p back/whole.out)"
	for boot in exact perf; do
		grep -x "ok [0-9]* selftests: set: exact ($boot)" back/whole.out
	done
}

a_failure_is_in_the_block() {
	equal "$(cat back/failing.status)" 1
	contains "$(cat back/failing.out)" 'not ok 1 selftests: set: control (exact)'
	contains "$(block failing)" 'FAIL exact set/control:broken'
	contains "$(block failing)" planted
}

a_module_that_does_not_load_fails_the_run() {
	equal "$(cat back/unloadable.status)" 1
	contains "$(block unloadable)" 'FAIL The module does not load'
	grep -x 'ok 2 selftests: set: marks (perf)' back/unloadable.out
}

an_unknown_test_is_refused() {
	equal "$(cat back/unknown.status)" 2
	contains "$(cat back/unknown.out)" "There is no test 'set:nonesuch'"
}

the_machine_is_left_as_it_was() {
	for run in whole failing unloadable; do
		diff "back/$run.before" "back/$run.after"
	done
}

a_folder_with_other_files_is_refused() {
	fails_saying 'holds other files' make -s -C "$UPMC_TEST_SOURCE/selftests" install INSTALL_PATH=.
}

for name in a_folder_with_other_files_is_refused installs_and_boots all_pass \
	every_listed_program_is_reported a_failure_is_in_the_block a_module_that_does_not_load_fails_the_run \
	an_unknown_test_is_refused the_machine_is_left_as_it_was; do
	check $name $name
done
finish
