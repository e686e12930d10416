#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# Where PAPI's regions are written, and that no run overwrites another's file.
. "$UPMC_TEST_SUPPORT/tap.sh"
. "$UPMC_TEST_SUPPORT/papi.sh"

export PAPI_EVENTS=ticks
unset OMPI_COMM_WORLD_RANK ALPS_APP_PE PMI_RANK SLURM_PROCID
client=$PWD/client

# The files under the run's folder, with each date as DATE.
files() {
	(cd "$tmp/run" && find . -type f | sed -E 's/^..papi_hl_output//; s/-[0-9]{8}-[0-9]{6}/-DATE/' |
		LC_ALL=C sort | xargs)
}

rank_is_the_first_variable_set() {
	rank=4
	for variable in SLURM_PROCID PMI_RANK ALPS_APP_PE OMPI_COMM_WORLD_RANK; do
		rank=$((rank - 1))
		export "$variable"="$rank"
		fresh ./client ba ea
		equal "$(files)" /rank_00000"$rank".json
	done
}

default_is_the_working_directory_of_the_first_begin() {
	unset PAPI_OUTPUT_DIRECTORY
	mkdir "$tmp/here"
	cd "$tmp/here"
	"$client" ba c/ ea
	test -f papi_hl_output/rank_[0-9][0-9][0-9][0-9][0-9][0-9].json
	PAPI_OUTPUT_DIRECTORY='new/sub dir/' PMI_RANK=12 "$client" ba c/ ea
	test -f 'new/sub dir/papi_hl_output/rank_000012.json'
}

no_begin_writes_nothing() {
	fresh ./client ra ea s
	fails test -e "$tmp/run"
}

older_runs_are_set_aside() {
	fresh ./client bfirst efirst
	./client bsecond esecond
	./client bthird ethird
	equal "$(values name)" third
	equal "$(files | sed 's/[0-9]\{6\}/N/g')" '-DATE/rank_N.json -DATE/rank_N.json /rank_N.json'
}

ranks_of_one_job_share_the_folder() {
	fresh env PMI_RANK=0 ./client ba ea
	PMI_RANK=1 ./client ba ea
	equal "$(files)" '/rank_000000.json /rank_000001.json'
	PMI_RANK=1 ./client ba ea
	equal "$(files)" '-DATE/rank_000000.json -DATE/rank_000001.json /rank_000001.json'
	touch -d '1 minute ago' "$output"
	PMI_RANK=2 ./client ba ea
	contains "$(files)" '-DATE/rank_000001.json -DATE/rank_000001.json /rank_000002.json'
}

# Two processes that run at the same time claim one rank.
a_taken_number_is_not_overwritten() {
	export PMI_RANK=5
	rm -rf "$tmp/run"
	./client ba z300000 ea &
	./client bb z300000 eb
	wait
	equal "$(cat "$tmp"/run/*/* | grep -c '"name"')" 2
}

a_child_starts_afresh() {
	export PMI_RANK=0
	fresh ./client bdone edone bparent f3 eparent bchild echild f0 eparent
	equal "$statuses" "$(printf '%s\n' '-14 0 0' '' '0 0 0 0')"
	equal "$(values name)" 'done parent child'
	contains "$(files)" '/rank_000000.json /rank_'
}

children_from_before_the_first_begin_stay() {
	fresh ./client f2 ba ea f2 bb eb bc ec
	equal "$(values name | tr ' ' '\n' | sort | xargs)" 'a b c'
}

a_folder_that_cannot_be_made_is_reported() {
	: >"$tmp/file"
	export PAPI_OUTPUT_DIRECTORY="$tmp/file" PAPI_REPORT=1
	fresh ./client ba ea
	contains "$warnings" 'did not take the results: Not a directory'
	contains "$statuses" '"name":"a"'
}

half_a_file_is_not_left() {
	rm -rf "$tmp/run"
	said=$(ulimit -f 1 && ./client ba ea ba ea ba ea ba ea ba ea ba ea 2>&1)
	contains "$said" 'did not take the results: File too large'
	left=$(files)
	equal "$left" ''
}

for name in rank_is_the_first_variable_set default_is_the_working_directory_of_the_first_begin \
	no_begin_writes_nothing older_runs_are_set_aside ranks_of_one_job_share_the_folder \
	a_taken_number_is_not_overwritten a_child_starts_afresh \
	children_from_before_the_first_begin_stay a_folder_that_cannot_be_made_is_reported \
	half_a_file_is_not_left; do
	check $name $name
done
finish
