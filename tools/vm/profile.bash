# SPDX-License-Identifier: MIT OR GPL-2.0-only
# shellcheck disable=SC2034,SC2154,SC2164 # its variables and errexit are the sourcing command's
# PROFILE=1: samples a command's instructions with Debian's perf, and leaves the profile in OUT.

period= # instructions for each sample; empty if no profile is asked for
profiled='command' # the name of what runs

# Checks the variables against the selected guest.
choose_profile() {
	case $(words "${PROFILE:-0}") in
	0 | no | off | false) return 0 ;;
	1 | yes | on | true) ;;
	*) die "PROFILE is '$PROFILE', not 1 or 0." ;;
	esac
	[[ -n $results ]] || die "PROFILE=1 needs a folder for the profile: add OUT=FOLDER."
	[[ -n $sampled_event ]] || die "PROFILE=1 works on the arm64 and x86 guests, and not on $guest."
	((cpus == 1)) || die "PROFILE=1 needs a guest with one CPU, and this one has $cpus."
	# A prime, so that it keeps step with few loops.
	period=${PERIOD:-997}
	# shellcheck disable=SC2015
	[[ $period == [1-9]*([0-9]) ]] && ((${#period} >= 3 && ${#period} <= 9)) ||
		die "PERIOD is '$period', not a number of instructions from 100 to 999999999."
}

add_profiler() {
	cp "$out/upmc-profile" "$image/bin"
	cp tools/vm/profile.sh "$image"
	add_perf
}

# write_profiled_steps COMMAND
write_profiled_steps() {
	echo '. /profile.sh'
	echo "step command $timeout record $sampled_event $period $1"
	echo "step profile $((timeout + 600)) write_profile $period $guest $(quoted "$profiled")"
}
