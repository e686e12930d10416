#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# Nothing is lost on the way to a guest, or on the way back.
# shellcheck disable=SC2016 # the guest expands it
. "$UPMC_TEST_SUPPORT/tap.sh"
. "$UPMC_TEST_SOURCE/selftests/project/data/project.sh"

every_new_or_changed_file_comes_back() {
	mkdir -p given/folder given/linked
	for name in same moved copied edited folder/inner linked/inner 'a b' 'back\slash'; do
		echo "$name" >"given/$name"
	done
	tar -cf given/old.tar -C given --mtime=1990-01-01 --transform=s/same/unpacked/ same
	ends_with 0 FILES=given/. OUT=back CMD='set -e
		mv moved renamed; cp -p copied copy; ln same link; tar -xf old.tar; mv folder other
		mv linked real; ln -s real linked
		echo EDITED >edited; touch -r same edited'
	equal "$(cd back && find . -type f ! -name 'back?slash' | LC_ALL=C sort | xargs)" \
		'./copy ./edited ./link ./other/inner ./real/inner ./renamed ./unpacked'
	equal "$(cat back/renamed back/edited back/unpacked | xargs)" 'moved EDITED same'
}

# files_outlive_a_time_out COMMAND VARIABLE=VALUE...
files_outlive_a_time_out() {
	rm -rf late
	command=$1
	shift
	is_refused 'more than TIMEOUT=3 seconds' TIMEOUT=3 OUT=late CMD="echo kept >file; $command" "$@"
	equal "$(cat late/file)" kept
	test -f "$(sed -n "s/^The guest's log is //p" "$tmp/err")"
}

the_log_is_named_for_the_caller() {
	LOGS=build/logs
	files_outlive_a_time_out 'while :; do :; done'
	rm -r "$(dirname "$(sed -n "s/^The guest's log is //p" "$tmp/err")")"
}

namesakes_are_refused() {
	mkdir -p old/results new/results
	echo 'int main(void) { return 0; }' >results.c
	is_refused "would both be 'results'" FILES='old/results new/results' CMD=true
	is_refused "would both be 'results'" FILES='old/. new/.' CMD=true
	is_refused 'also the name of the program' FILES=old/results SRC=results.c
	ends_with 0 FILES='old/results ./old/results/' CMD='test -d results'
}

too_much_is_refused() {
	truncate -s 400M big
	is_refused 'it has room for 307' FILES=big CMD=true
}

settings_arrive() {
	echo 'thrice = 3 * instructions' >"$tmp/my metrics"
	ends_with 0 SRC=upmc/Documentation/examples/regions.c UPMC_METRICS="$tmp/my metrics" UPMC_EVENTS=thrice \
		UPMC_OUTPUT=counts UPMC_CHECKPOINTS=off OUT=set
	contains "$(upmc report set/counts)" 'thrice = 3 * instructions'
	ends_with 0 SRC=upmc/Documentation/examples/sort.c ARGS='--samples 1' UPMC_BENCH_OUTPUT=sort.json OUT=set
	contains "$(upmc report set/sort.json)" qsort
}

output_that_would_be_lost_is_refused() {
	is_refused 'would be lost' CMD=true UPMC_OUTPUT="$PWD/results"
	is_refused 'would be lost' CMD=true UPMC_BENCH_OUTPUT=../run.json
}

for name in every_new_or_changed_file_comes_back the_log_is_named_for_the_caller namesakes_are_refused \
	too_much_is_refused settings_arrive output_that_would_be_lost_is_refused; do
	check $name $name
done
check files_outlive_a_program_that_waits files_outlive_a_time_out 'mkfifo /tmp/fifo; cat /tmp/fifo' GUEST=intel
finish
