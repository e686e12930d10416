# SPDX-License-Identifier: MIT OR GPL-2.0-only
# shellcheck shell=sh
# The guest's side of profile.bash. /profile is the folder of lib/measure/bench/profile.h.

# record EVENT PERIOD COMMAND...: ends with the command's status, which perf would not keep apart from its own.
record() {
	event=$1 period=$2
	shift 2
	mkdir /profile
	mkfifo /profile/control /profile/ack
	: >/profile/marks
	# The kernel would otherwise drop samples that come so fast.
	echo 100000000 >/proc/sys/kernel/perf_event_max_sample_rate
	echo 0 >/proc/sys/kernel/perf_cpu_time_max_percent
	# The event is pinned, so that the program's own sets cannot push it off its counter.
	# shellcheck disable=SC2016 # the inner shell expands it
	perf record --quiet --no-buildid --no-buildid-cache --no-bpf-event --realtime 1 --mmap-pages 8M \
		--control fifo:/profile/control,/profile/ack --event "$event:uD" --count "$period" --output /profile/data -- \
		sh -c 'unset PERF_BUILDID_DIR; PATH=/bin UPMC_BENCH_PROFILE=/profile "$@"; echo $? >/profile/status' sh "$@" ||
		rm -f /profile/status
	[ -s /profile/status ] && return "$(cat /profile/status)"
}

# write_profile PERIOD GUEST PROGRAM
write_profile() {
	if [ ! -s /profile/status ]; then
		echo "PROFILE: perf failed. If its samples have filled the guest's memory, give a greater PERIOD than $1."
		return 1
	fi
	perf report --input /profile/data --stdio --fields sample,comm,dso,sym --sort comm,dso,sym \
		--field-separator "$(printf '\t')" >/profile/report 2>/profile/warnings || { cat /profile/warnings && return 1; }
	if grep -qE 'Total Lost Samples: [1-9]|Processed .* lost' /profile/report /profile/warnings; then
		set -- "$@" 'lost some of its samples'
	elif [ "$(cat /profile/status)" != 0 ]; then
		set -- "$@" "exited with status $(cat /profile/status)"
	fi
	upmc-profile /profile/marks "$@" </profile/report
}
