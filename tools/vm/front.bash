# SPDX-License-Identifier: MIT OR GPL-2.0-only
# What tools/vm-run and tools/vm-env share. Their arguments are variables, as for make.

# take_variables PATTERN USAGE VARIABLE=VALUE...: exports those whose names match.
take_variables() {
	local pattern=$1 usage="usage: ${0##*/} $2 Documentation/guests.md describes them." setting
	shift 2

	for setting; do
		[[ $setting != --help ]] || { echo "$usage" && exit; }
		if [[ ! $setting =~ ^($pattern|JOBS|NO_INSTALL)= ]]; then
			printf '%s\n' "${0##*/}: cannot take '$setting'" "$usage" >&2
			exit 125
		fi
		export "${setting?}"
	done
	export UPMC_PROJECT=$PWD
}
