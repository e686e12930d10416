#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# However a process ends, it does not hang, and what has finished is kept.
. "$UPMC_TEST_SUPPORT/tap.sh"

helpers=$PWD/helpers
export UPMC_EVENTS=ticks,ticks PLUGIN="$helpers/plugin.so"

# end HOW [STATUS]: the pipe also waits for a daemon.
end() {
	cd "$(mktemp -dp "$tmp")"
	equal "$(timeout -s KILL 20 "${program:-$helpers/end}" "$1" && echo 0 || echo $?)" "${2:-0}"
}

# Prints NAME:CALLS:UNFINISHED for each region.
regions() {
	cat upmc-results/* | jq -rs '[.[].regions[] | "\(.name):\(.calls):\(.unfinished // 0)"] | sort | join(" ")'
}

keeps() {
	end "$1"
	equal "$(regions)" "$2"
}

# marks HOW STATUS MARKS: the flaw of each file, or that it is early, or else "whole".
marks() {
	export STATUS="$2"
	end "$1" $(($2 & 255))
	equal "$(jq -r '.conditions | .flaw // (select(.early == "true") | "early") // "whole"' upmc-results/* |
		sort | paste -sd,)" "$3"
}

a_bad_status_is_a_flaw() {
	marks return 0 whole
	marks return 256 whole
	marks return -1 'exited with status 255'
	marks thread_exit 2 'exited with status 2'
	marks quick_exit 0 whole
	marks quick_exit 3 'exited with status 3'
	marks flush_last 4 'exited with status 4'
	contains "$(upmc report upmc-results || true)" 'exited with status 4'
}

only_the_final_file_is_not_early() {
	marks flush_and_vanish 0 early
	marks daemon 0 'is still running, or ended by a signal, exec or _exit()'
	equal "$(jq -c '[.conditions.cpu_ns, .threads[].cpu_ns]' upmc-results/*)" '[null,null]'
	marks flush 0 whole
	marks flush_last 0 whole
	marks blank_child_flushes 0 whole,whole
}

# spends WHERE TEST: the test is for jq, on CPU times in ms.
spends() {
	program=$helpers/work
	end "$1"
	jq -c '{child: (.conditions.parent != null), threads: [.threads[].cpu_ns / 1e6],
		all: (.conditions.cpu_ns | tonumber / 1e6), children: (.conditions.children_cpu_ns | tonumber / 1e6)}
		| .others = .all - (.threads | add)' upmc-results/* | tee times
	jq -es "sort_by(.child) | last | .others >= 0 and $2" times
}

cpu_time_shows_where_the_work_was() {
	spends plain_thread '.others >= 50 and .children < 49'
	spends ended_thread '.threads[1] >= 50 and .others < 50'
	spends live_thread '.threads[1] >= 50 and .others < 50'
	spends child '.children >= 49 and .others < 50'
	spends before_fork '.child and .children < 49 and .threads[0] > 0 and .all < 50'
}

another_thread_ends_the_open_regions() {
	keeps thread_exit 'done:1:0 inner:1:1 open:1:1'
	jq -e '.regions | .[2].total[0] >= 20000000 and .[1].total[1] == .[1].self[1] + .[2].total[1]' upmc-results/*
}

# never_hangs HOW STATUS
never_hangs() {
	for _ in 1 2 3 4 5 6 7 8 9 10; do
		end "$1" "$2"
		contains "$(regions)" done:1:0
		equal "$(find upmc-results -type f | wc -l)" 1
	done
}

# No call can have taken longer than the region around it.
a_handler_leaves_true_figures() {
	for _ in $(seq 40); do
		end handler_in_region 14
		jq -e '.regions | .[3].total[1] <= .[2].total[1] and .[3].min[1] <= .[3].max[1]' upmc-results/*
	done
}

the_programs_own_file_is_whole() {
	UPMC_EVENTS=task-clock end closefrom
	equal "$(cat answer)" answer
}

a_new_folder_is_used() {
	end move
	equal "$(jq -c '[.regions[].name]' out/* out-old/* | xargs)" '[done,open,inner] []'
}

a_hidden_program_is_reported() {
	program=$tmp/.x
	cp "$helpers/end" "$program"
	end return
	report=$(upmc report upmc-results)
	contains "$report" inner
}

turkish_knows_the_events() {
	localedef -i tr_TR -f UTF-8 "$tmp/tr_TR.UTF-8"
	LOCPATH=$tmp LC_ALL=tr_TR.UTF-8 LIBPFM_FORCE_PMU=skl UPMC_EVENTS=iTLB-loads,INST_RETIRED:ANY_P \
		"$helpers/end" return 2>"$tmp/said"
	rm -r upmc-results
	said=$(cat "$tmp/said")
	lacks "$said" 'unknown event'
}

check another_thread_ends_the_open_regions another_thread_ends_the_open_regions
check quick_exit keeps quick_exit 'done:1:0 inner:1:1 open:1:1'
check daemon keeps daemon 'done:1:0 inner:0:0 open:0:0'
check a_child_repeats_nothing keeps child_first 'done:1:0 inner:1:1 open:1:1'
check a_child_leaves_its_parents_last_file keeps child_last 'done:1:0 inner:1:1 open:1:1'
check cancel_in_stop keeps cancel_stop 'done:1:0 inner:1:1 job:1:1 open:1:1'
# An unloaded copy of the library leaves its records behind, since other threads may point to them.
unloading() {
	export ASAN_OPTIONS="${ASAN_OPTIONS:-}:detect_leaks=0"
	keeps unload "$1"
	marks unload 5 'exited with status 5,whole'
}
check unloading unloading 'done:1:0 inner:1:1 open:1:1 plugin:1:0'
check cancel_in_flush never_hangs cancel_flush 0
check exit_from_a_handler never_hangs handler_in_flush 14
for name in a_handler_leaves_true_figures the_programs_own_file_is_whole a_new_folder_is_used \
	a_hidden_program_is_reported turkish_knows_the_events a_bad_status_is_a_flaw \
	only_the_final_file_is_not_early cpu_time_shows_where_the_work_was; do
	check $name $name
done
finish
