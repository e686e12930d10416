# SPDX-License-Identifier: MIT OR GPL-2.0-only
# shellcheck disable=SC2034,SC2154,SC2164 # its variables and errexit are the sourcing command's
# Reads the suites' settings, turns suites into a job, and judges a job's log.

declare -A suite_settings

# A suite is named FEATURE or FEATURE/VARIANT, after its folder.
suite_names() {
	local files=(selftests/*/settings selftests/*/*/settings)

	files=("${files[@]%/*}")
	printf '%s\n' "${files[@]#selftests/}" | LC_ALL=C sort | xargs
}

# The words that SUITE may hold. FEATURE includes its variants, and FEATURE/. does not.
suite_choices() {
	local suite

	for suite in $(suite_names); do
		echo "$suite"
		[[ $suite == */* ]] && echo "${suite%/*}" || echo "$suite/."
	done | LC_ALL=C sort -u | xargs
}

# Whether SUITE names this suite itself, and not only its feature.
suite_is_named() {
	listed "$1" "${SUITE:-}" || listed "$1/." "${SUITE:-}"
}

# Fills suite_settings[SUITE.KEY]. A misspelt setting would keep tests from running unnoticed.
read_settings() {
	local suite file key value word choices

	for suite in $(suite_names); do
		file=selftests/$suite/settings
		while IFS='=' read -r key value; do
			case $key in
			boots | guests) choices=$(names "tools/vm/$key") ;;
			kernels) choices=$(kernel_names) ;;
			full | board) choices='0 1' ;;
			timeout) choices=$(grep -x '[1-9][0-9]*' <<<"$value") || choices= ;;
			*) die "$file: there is no setting '$key'." ;;
			esac
			for word in $(words "$value"); do
				listed "$word" "$choices" || die "$file: '$word' is not a value for $key."
			done
			suite_settings[$suite.$key]=$value
		done < <(sed -E 's/#.*//; s/^\s+|\s+$//g; s/\s*=\s*/=/; /^$/d' "$file")
		[[ -n ${suite_settings[$suite.boots]:-} ]] || die "$file: boots= is missing."
	done
}

# suite_tests SUITE: its programs that TEST lets pass, named after the sources, so that one that
# was not built is missed.
suite_tests() {
	local file

	for file in "selftests/$1"/*.{c,sh}; do
		file=${file##*/}
		[[ -z ${TEST:-} ]] || listed "${file%.*}" "$TEST" || listed "$file" "$TEST" || continue
		echo "${file%.c}"
	done
}

# wanted WORD FILTER: an empty filter lets everything pass.
wanted() {
	[[ -z $2 ]] || listed "$1" "$2"
}

# runs_here SUITE GUEST KERNEL: in the selected boot. An empty KERNEL stands for any.
runs_here() {
	local -n settings=suite_settings

	suite_is_named "$1" || wanted "${1%/*}" "${SUITE:-}" || return
	[[ ${settings[$1.full]:-0} == 0 || ${FULL:-0} == 1 ]] || suite_is_named "$1" || return
	listed "$boot" "${settings[$1.boots]}" ||
		{ [[ -n $like ]] && listed "$like" "${settings[$1.boots]}"; } || return
	[[ $2 == host ]] || wanted "$2" "${settings[$1.guests]:-}" || return
	! listed "$1" "$except" || return
	# The debug kernel is too slow for the time-outs of suites that do not ask for it.
	[[ $3 != debug || -n ${KERNEL:-}${settings[$1.kernels]:-} ]] || return
	[[ $2 == host || -z $3 ]] || wanted "$3" "${settings[$1.kernels]:-}" || return
	[[ -z ${TEST:-} || -n $(suite_tests "$1") ]]
}

# suite_job SUITE...: the commands that run them, for protocol.sh.
suite_job() {
	local suite program

	for suite; do
		for program in $(suite_tests "$suite"); do
			echo "run_test $suite $program ${TIMEOUT:-${suite_settings[$suite.timeout]:-60}}"
		done
	done
}

# Runs $run_dir/job on this machine. Only on a board is the kernel's log upmc's business.
run_here() (
	local scratch last

	scratch=$(realpath "$run_dir")
	# shellcheck source=tools/vm/protocol.sh
	. tools/vm/protocol.sh
	eval "$(test_environment)"
	export UPMC_TEST_SOURCE=$PWD UPMC_TEST_BUILD=$PWD/$out PATH=$PWD/$out/bin:$PATH
	export UPMC_TEST_SUPPORT=$PWD/$out/selftests/rig/support
	unset SUITE TEST GUEST BOOT KERNEL FULL TIMEOUT JOBS LOGS V WERROR
	before_step() {
		[[ $guest != board ]] || last=$(dmesg | tail -n 1)
	}
	kernel_log() {
		[[ $guest != board ]] || dmesg | tac | last=$last awk '$0 == ENVIRON["last"] { seen = 1 } !seen' | tac
	}
	cd "$out/selftests"
	# shellcheck source=/dev/null
	. "$scratch/job"
	mark 'done'
)

# judge TITLE NOTE: reports on $run_dir/log, and writes "PASSED FAILED SKIPPED" to $run_dir/totals.
judge() {
	tr -d '\r\0' <"$run_dir/log" | awk -f selftests/rig/judge.awk -v title="$1" -v note="$2" \
		-v guest="$guest" -v boot="$boot" -v like="$like" -v kernel="$kernel" -v dir="$run_dir" \
		-v warnings_file=tools/vm/kernel-warnings -v verbose="${V:-0}"
}

# sum_up FILE...: prints the closing line. A job that left no totals counts as a failure.
sum_up() {
	local file passed=0 failed=0 skipped=0 p f s

	for file; do
		read -r p f s <"$file" || p=0 f=1 s=0
		passed=$((passed + p)) failed=$((failed + f)) skipped=$((skipped + s))
	done
	echo "$passed passed, $failed failed, $skipped skipped"
	((failed == 0))
}
