#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# One client, built against Debian's PAPI and against upmc, gives the same statuses and JSON.
. "$UPMC_TEST_SUPPORT/tap.sh"
. "$UPMC_TEST_SUPPORT/papi.sh"

export PAPI_EVENTS='PAPI_TOT_INS, PAPI_TOT_CYC=instant'
paranoid=$(sysctl -n kernel.perf_event_paranoid)
sysctl -qw kernel.perf_event_paranoid=2

# The file without its measurements.
structure() {
	sed -E '/"(name|parent_region_id|component|type|papi_version)"/! s/:"[^"]+"/:/' "$output"/rank_*.json
}

same_statuses() {
	fresh ./client-papi "$@"
	expected=$statuses
	fresh ./client-upmc "$@"
	equal "$statuses" "$expected"
}

same_file() {
	fresh ./client-papi "$@"
	expected=$statuses
	structure >"$tmp/expected"
	fresh ./client-upmc "$@"
	equal "$statuses" "$expected"
	contains "$(cat "$tmp/expected")" '"parent_region_id"'
	structure | diff "$tmp/expected" -
}

# PAPI's count of a region exceeds upmc's by as much as it does for an empty one. That depends on
# how many threads PAPI knows, so all begin a region and wait for the others first.
same_counts() {
	set -- "$@" bwarm ewarm z200000 ba w1 ea ba w1000 ea ba w2000 ea
	fresh ./client-papi "$@"
	theirs=$(values PAPI_TOT_INS)
	fresh ./client-upmc "$@"
	printf '%s\n' "$theirs" "$(values PAPI_TOT_INS)" | awk '
		{ print }
		NR == 1 { n = split($0, theirs) }
		NR == 2 {
			if (!n || NF != n)
				exit 1
			for (i = 1; i <= n; i++) {
				excess = theirs[i] - $i
				if (i % 4 == 2)
					overhead = excess
				if (i % 4 != 1 && (overhead <= 0 || excess - overhead > 100 || overhead - excess > 100))
					exit 1
			}
		}'
}

same_report() {
	export PAPI_REPORT=1
	for client in papi upmc; do
		fresh ./client-"$client" ba ea
		echo "$statuses" | sed '1,/^PAPI-HL Output:$/d' | diff "$output"/rank_*.json -
	done
}

for mode in '' pthreads openmp; do
	check "nested_${mode:-serial}" same_file ${mode:+"$mode"} bouter w10 binner rinner w10 rinner einner \
		binner einner router eouter s bagain eagain
	check "counts_${mode:-serial}" same_counts ${mode:+"$mode"}
done
check before_the_first_begin same_file s ra ea ba ea s s
check read_of_another_region same_file ba bb ra rx eb ea rx
check stop_inside_a_region same_file ba bb s rb bc ec eb ea
check same_name_twice same_file ba ba ra ea ea b e
check end_of_an_outer_region same_statuses ba bb ea
check end_outside_any_region same_statuses ba ea ea
check report same_report
PAPI_EVENTS='perf::TASK-CLOCK,INST_RETIRED,no_such_event,PAPI_TOT_CYC=delta,PAPI_TOT_CYC'
check native_and_dropped_events same_file ba ea
unset PAPI_EVENTS
check default_event same_file ba ea

sysctl -qw kernel.perf_event_paranoid="$paranoid"
finish
