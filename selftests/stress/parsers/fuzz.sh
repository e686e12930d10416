#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# libFuzzer on the parsers of users' text. It leaves an input that fails in this folder.
. "$UPMC_TEST_SUPPORT/tap.sh"

# fuzz TARGET: from the seeds in $tmp/TARGET
fuzz() {
	"helpers/$1" -max_total_time=60 -timeout=10 -max_len=5000 -verbosity=0 -print_final_stats=1 \
		"$tmp/$1"
}

event_lists() {
	export LIBPFM_FORCE_PMU=skl
	mkdir "$tmp/event_list"
	for list in 'cycles, Instructions:u;ticks' r01c2:k '{cycles,l1d-misses}:u' L1-dcache-load-misses task-clock \
		cpu/event=0xc2,umask=1/u MEM_LOAD_RETIRED:L1_MISS:c=2:i mem_load_retired.l1_miss; do
		printf %s "$list" >"$(mktemp "$tmp/event_list/XXXXXX")"
	done
	fuzz event_list
}

formulas() {
	mkdir "$tmp/formula"
	for list in ipc:k,branch 'a = max(1/ipc, 2e3) - branch-misses, b=-a*time' x=cpu/event=1,umask=2/u/cycles \
		"$(printf '[a+b c]\na = (1 + b) / 2 # one\n')"; do
		printf %s "$list" >"$(mktemp "$tmp/formula/XXXXXX")"
	done
	fuzz formula
}

event_tables() {
	mkdir "$tmp/event_table"
	cp "$UPMC_TEST_SOURCE"/selftests/events/cores/data/* "$tmp/event_table"
	fuzz event_table
}

result_files() {
	cp -r "$UPMC_TEST_SOURCE/selftests/result/data/formats" "$tmp/result_file"
	fuzz result_file
}

check event_lists event_lists
check formulas formulas
check event_tables event_tables
check result_files result_files
finish
