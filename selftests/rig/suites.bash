# SPDX-License-Identifier: MIT OR GPL-2.0-only
# shellcheck disable=SC2034,SC2154,SC2164 # its variables and errexit are the sourcing command's
# Finds the suites, reads their settings, and says where each runs.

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
	local suite file key value word choices boots guests kernels

	boots=$(names "${boot_folders[@]}") guests=$(names tools/vm/guests) kernels="stock $(kernel_names)"
	for suite in $(suite_names); do
		file=selftests/$suite/settings
		while IFS='=' read -r key value; do
			case $key in
			boots | not_boots) choices=$boots ;;
			guests | starts) choices=$guests ;;
			kernels) choices=$kernels ;;
			run) choices='matrix full' ;;
			board) choices='0 1' ;;
			borrows) choices=$(suite_names) ;;
			timeout) [[ $value == [1-9]*([0-9]) ]] && choices=$value || choices= ;;
			*) die "$file: there is no setting '$key'." ;;
			esac
			for word in ${value//,/ }; do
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

# kernel_is_wanted KERNEL FILTER: the word "stock" stands for the selected guest's stock kernel.
kernel_is_wanted() {
	wanted "$1" "${2/stock/$stock_kernel}"
}

# runs_here SUITE GUEST KERNEL: in the selected boot. An empty KERNEL stands for any.
runs_here() {
	local -n settings=suite_settings

	suite_is_named "$1" || wanted "${1%/*}" "${SUITE:-}" || return
	[[ ${settings[$1.run]:-} != full || ${run:-} == full ]] || suite_is_named "$1" || return
	listed "$boot" "${settings[$1.boots]}" ||
		{ [[ -n $like ]] && listed "$like" "${settings[$1.boots]}"; } || return
	[[ $2 == host ]] || wanted "$2" "${settings[$1.guests]:-}" || return
	[[ $2 == host || $unusual == 0 || -n ${settings[$1.guests]:-} ]] || return
	! listed "$boot" "${settings[$1.not_boots]:-}" || return
	# The debug kernel is too slow for the time-outs of suites that do not ask for it.
	[[ $3 != debug || -n ${KERNEL:-}${settings[$1.kernels]:-} ]] || return
	[[ $2 == host || -z $3 ]] || kernel_is_wanted "$3" "${settings[$1.kernels]:-}" || return
	[[ -z ${TEST:-} || -n $(suite_tests "$1") ]]
}

suite_timeout() {
	echo "${suite_settings[$1.timeout]:-60}"
}

# Ends the command if a variable that narrows the run names something that does not exist.
check_filters() {
	local word

	# shellcheck disable=SC2046
	{
		for word in $(words "${SUITE:-}"); do one_of suite "$word" $(suite_choices); done
		for word in $(words "${GUEST:-}"); do one_of guest "$word" host $(names tools/vm/guests); done
		for word in $(words "${BOOT:-}"); do one_of boot "$word" $(names "${boot_folders[@]}"); done
		for word in $(words "${KERNEL:-}"); do one_of kernel "$word" $(kernel_names); done
	}
}
