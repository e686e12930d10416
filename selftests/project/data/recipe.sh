# SPDX-License-Identifier: MIT OR GPL-2.0-only
# shellcheck shell=sh
# The manual's job for CI, on the example project. The working folder is the job's.

# check_out FIRST-STEP THRESHOLD SED-SCRIPT: the script makes the change. It leaves the job's commands in "job".
check_out() {
	rm -rf old new build results comment.md summary posted
	cp -R upmc/Documentation/examples/words old
	cp -R old new
	sed -i "$3" new/words.c
	/usr/bin/python3 upmc/selftests/project/data/workflow.py upmc/Documentation/ci.md "$1" >steps
	grep -F 'instructions=1%' steps
	mkdir -p bin
	# shellcheck disable=SC2016 # the scripts expand them
	{
		printf '%s\n' '#!/bin/sh' '[ "$1 $2 $4" = "pr comment --body-file" ] && cp "$5" posted' >bin/gh
		echo 'export PATH="$PWD/bin:$PATH" GITHUB_STEP_SUMMARY="$PWD/summary"'
		sed "s/instructions=1%/instructions=$2/" steps
	} >job
	chmod +x bin/gh
}

# shellcheck disable=SC2034 # the tests use it
regression='s/uint32_t hash = 0;/& for (volatile int i = 0; i < 300; i++);/'

# cell MACHINE SECOND THIRD N: cell N of the comment's row that starts so, as a number.
cell() {
	awk -F ' *[|] *' -v machine="$1" -v second="$2" -v third="$3" -v n="$4" '
		$2 == machine && $3 == second && $4 ~ third { gsub(/[,+]/, ""); print $(n + 1) }' posted
}

# The module has counted the benchmark's difference exactly.
the_comment_names_the_function() {
	cat posted
	cmp posted summary
	equal "$(head -n 1 posted)" '### FAIL: instructions rose by more than 1% in 2 of 4 benchmarks'
	for machine in aarch64 x86_64; do
		is_near "$(cell $machine summarise hash_text 6)" "$(cell $machine summarise '^[0-9]' 5)" 5
	done
	lacks "$(cat posted)" count_words
}

the_comment_finds_no_change() {
	contains "$(head -n 1 posted)" '### PASS'
	contains "$(cat posted)" 'instructions may rise by 0%'
	equal "$(grep -c '| 0 | +0.00% | unchanged |' posted)" 4
}
