# SPDX-License-Identifier: MIT OR GPL-2.0-only
# shellcheck disable=SC2034,SC2154,SC2164 # its variables and errexit are the sourcing command's
# Builds suites, turns them into a job for one boot, and judges the job's log.

# module_folders SUITE...: those of their test-only modules, on one line.
module_folders() {
	local suite owner

	for suite; do
		for owner in "$suite" ${suite_settings[$suite.borrows]:-}; do
			[[ ! -f selftests/$owner/modules/Kbuild ]] || echo "selftests/$owner/modules"
		done
	done | sort -u | xargs
}

# build_suites SUITE...: their programs.
build_suites() {
	local suite

	for suite; do
		[[ -f selftests/$suite/settings ]] || die "There is no suite '$suite'."
	done
	# shellcheck disable=SC2046 # one word for each file
	need_listed $(printf 'selftests/%s/packages ' "$@")
	build "${@/#/suite-}"
}

# copy_suites FOLDER SUITE...: what was built for them, with their modules.
copy_suites() {
	local to=$1 suite file folder
	shift

	for suite in rig/support "$@"; do
		mkdir -p "$to/$suite"
		for file in "$out/selftests/$suite"/*; do
			# A variant is a suite of its own.
			[[ -f selftests/$suite/${file##*/}/settings ]] || cp -r "$file" "$to/$suite"
		done
		for folder in $(module_folders "$suite"); do
			for file in "$module_out/$folder"/*.ko; do
				cp "$file" "$to/$suite"
			done
		done
	done
}

# The variables that tell a test where it runs.
test_variables() {
	printf '%s\n' "UPMC_TEST_GUEST=$guest" "UPMC_TEST_BOOT=$boot" "UPMC_TEST_KERNEL=$kernel"
}

# This replaces the empty hook of tools/vm/image.bash.
more_guest_variables() {
	test_variables
	printf '%s\n' UPMC_TEST_MODULE=/upmc.ko UPMC_TEST_SUPPORT=/selftests/rig/support
	((exact == 0)) || echo UPMC_TEST_EXACT=1
}

# How many times longer than on an idle machine things take now, going by the last minute's load.
slowness() {
	local load

	read -r load _ </proc/loadavg
	echo $((1 + ${load%.*} / (2 * $(getconf _NPROCESSORS_ONLN))))
}

# suite_job SUITE...: the commands that run them, for support/steps.sh.
suite_job() {
	local suite program factor

	factor=$(slowness)
	for suite; do
		for program in $(suite_tests "$suite"); do
			echo "run_test $suite $program ${TIMEOUT:-$((factor * $(suite_timeout "$suite")))}"
		done
	done
}

# Runs $run_dir/job on this machine, whose kernel's log is not upmc's business.
run_here() (
	local scratch variables

	scratch=$(realpath "$run_dir")
	# shellcheck source=tools/vm/protocol.sh
	. tools/vm/protocol.sh
	. selftests/rig/support/steps.sh
	mapfile -t variables < <(test_variables)
	export "${variables[@]}" "${environment[@]}"
	export UPMC_TEST_SOURCE=$PWD UPMC_TEST_BUILD=$PWD/$out PATH=$PWD/$out/bin:$PATH
	export UPMC_TEST_SUPPORT=$PWD/$out/selftests/rig/support
	unset SUITE TEST GUEST BOOT KERNEL REST LIST TIMEOUT LOGS V WERROR
	before_step() { :; }
	kernel_log() { :; }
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
