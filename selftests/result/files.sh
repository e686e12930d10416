#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# Where result files go, and that they stay whole.
. "$UPMC_TEST_SUPPORT/tap.sh"

script=$PWD/helpers/script
sort=$PWD/examples/sort
export UPMC_EVENTS=ticks

fresh() {
	UPMC_OUTPUT=$(mktemp -d -p "$tmp")/deep/out
	export UPMC_OUTPUT
}

# The names of the regions in each file, a file to a line.
names() {
	jq -r '[.regions[] | "\(.name):\(.calls)"] | join(" ")' "$UPMC_OUTPUT"/* | sort
}

fork_inside_a_region() {
	fresh
	"$script" visit early flush begin outer fork visit child exit end outer
	equal "$(names)" "$(printf 'child:1\nearly:1 outer:1')"
}

idle_child() {
	fresh
	"$script" count c begin outer fork exit end outer
	equal "$(names)" outer:1
}

ranks() {
	fresh
	for rank in 0 1 1; do
		PMI_RANK=$rank "$script" visit step
	done
	equal "$(jq -r .conditions.rank "$UPMC_OUTPUT"/* | xargs)" '0 1 1'
	equal "$(upmc report --json "$UPMC_OUTPUT" | jq -c '.rows[0] | [.calls, .threads]')" '[3,3]'
	for rank in 0 1; do
		OMPI_COMM_WORLD_RANK=$rank "$sort" -n 1 -f /16 -o "$tmp/mpi/run.json"
	done
	equal "$(jq -r .conditions.rank "$tmp/mpi/run.json" "$tmp/mpi/run-rank1.json" | xargs)" '0 1'
}

tokens() {
	jq -r .conditions.run "$UPMC_OUTPUT"/* | sort | uniq -c | awk '{ print $1 }' | sort | xargs
}

a_run_is_a_process_and_its_children() {
	fresh
	"$script" fork visit first exit fork visit second exit visit parent
	"$script" visit alone
	equal "$(tokens)" '1 3'
	fresh
	UPMC_RUN=given "$script" visit a
	UPMC_RUN=given "$sort" -n 1 -f /16 -o "$UPMC_OUTPUT"
	equal "$(jq -r .conditions.run "$UPMC_OUTPUT"/* | xargs)" 'given given'
}

exit_handlers() {
	fresh
	"$script" end-at-exit handled begin open begin handled
	equal "$(jq -c '[.regions[] | [.calls, .unfinished]]' "$UPMC_OUTPUT"/*)" '[[1,1],[1,null]]'
}

default_directory() {
	cd "$tmp"
	"$script" visit a cd /
	contains "$(upmc report upmc-results)" REGION
}

conditions_and_labels() {
	UPMC_LABELS=' commit = 1a2b, tuned,' "$sort" -n 1 -f /16 -l 'note=a=b, c' -o "$tmp/l.json"
	equal "$(jq -c .labels "$tmp/l.json")" '{"commit":"1a2b","tuned":"","note":"a=b, c"}'
	equal "$(jq -r .conditions.kernel "$tmp/l.json")" "$(uname -r)"
	jq -e '.conditions | .cpu and .core_type and .governor and .effective_mhz and .smt and
		.backend == "perf" and .events == "ticks"' "$tmp/l.json"
}

failed_write() {
	mkdir "$tmp/kept"
	"$sort" -n 1 -f /16 -o "$tmp/kept/r.json"
	old=$(cat "$tmp/kept/r.json")
	(ulimit -f 1 && fails_saying 'r.json: File too large' "$sort" -o "$tmp/kept/r.json")
	equal "$(cat "$tmp/kept/r.json")" "$old"
	out=$(UPMC_OUTPUT=/dev/null/x "$script" visit a 2>&1)
	contains "$out" 'upmc: cannot write into the directory /dev/null/x: Not a directory'
}

links_and_pipes() {
	: >"$tmp/target.json"
	chmod 600 "$tmp/target.json"
	ln -s target.json "$tmp/link.json"
	"$sort" -n 1 -f /16 -o "$tmp/link.json"
	equal "$(stat -c %a "$tmp/target.json") $(jq .version "$tmp/target.json")" '600 1'
	out=$("$sort" -n 1 -f /16 -o /dev/fd/3 3>&1 >/dev/null | upmc report -)
	contains "$out" qsort/16
}

only_results_are_replaced() {
	cd "$tmp"
	"$sort" -n 1 -f /16 -o good.json
	cp "$script" program
	echo '{"format": "another", "note": "upmc-result"}' >other.json
	echo '{}' >object.json
	echo '/* {"format":"upmc-result" */' >source.c
	for file in program other.json object.json source.c; do
		cp "$file" before
		refused 1 "will not replace $file, which is not a upmc result" -o "$file"
		lacks "$out" qsort
		cmp "$file" before
	done
	jq -S . good.json >sorted.json
	head -c 200 good.json >cut.json
	head -c 12 good.json >stump.json
	for file in sorted.json cut.json stump.json; do
		"$sort" -n 1 -f /16 -l new=yes -o "$file"
		equal "$(jq -r .labels.new "$file")" yes
	done
}

# refused STATUS TEXT OPTION...
refused() {
	expected=$1 text=$2 status=0
	shift 2
	out=$("$sort" "$@" 2>&1) || status=$?
	contains "$out" "$text"
	equal "$status" "$expected"
}

bad_options() {
	refused 2 'no option --fliter' --fliter x
	refused 2 '--cpu takes a number' --cpu one
	refused 2 '--samples needs a value' --samples
	refused 1 'no benchmark matches "zzz"' --filter zzz
	refused 1 'not a regular expression' --filter '('
	refused 1 'tikcs' --events tikcs
	refused 1 'Not a directory' --output /dev/null/r.json
	refused 0 '--filter REGEX' --help
}

check a_child_starts_afresh_in_a_file_of_its_own fork_inside_a_region
check a_child_that_measures_nothing_writes_nothing idle_child
check ranks_never_overwrite_each_other ranks
check a_run_is_a_process_and_its_children a_run_is_a_process_and_its_children
check the_file_follows_the_exit_handlers exit_handlers
check the_default_directory_is_fixed_at_first_use default_directory
check conditions_and_labels_are_recorded conditions_and_labels
check a_failed_write_names_its_cause_and_keeps_the_old_file failed_write
check links_modes_and_pipes_are_respected links_and_pipes
check only_results_are_replaced only_results_are_replaced
check bad_options_are_named bad_options
finish
