#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# libFuzzer on the two parsers of users' text. It leaves an input that fails in this folder.
. ../support/tap.sh

# fuzz TARGET: from the seeds in $tmp/TARGET
fuzz() {
	"helpers/$1" -max_total_time=60 -timeout=10 -max_len=5000 -verbosity=0 -print_final_stats=1 \
		"$tmp/$1"
}

event_lists() {
	export LIBPFM_FORCE_PMU=skl
	mkdir "$tmp/event_list"
	for list in 'cycles, Instructions:u;ticks' r01c2:k L1-dcache-load-misses task-clock \
		cpu/event=0xc2,umask=1/u MEM_LOAD_RETIRED:L1_MISS:c=2:i mem_load_retired.l1_miss; do
		printf %s "$list" >"$(mktemp "$tmp/event_list/XXXXXX")"
	done
	fuzz event_list
}

result_files() {
	cp -r "$UPMC_TEST_SOURCE/selftests/results/data/formats" "$tmp/result_file"
	fuzz result_file
}

check event_lists event_lists
check result_files result_files
finish
