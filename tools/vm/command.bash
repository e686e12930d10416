# SPDX-License-Identifier: MIT OR GPL-2.0-only
# shellcheck disable=SC2034,SC2154,SC2164 # its variables and errexit are the sourcing command's
# Runs one command in a guest, as root. Prints only its output, and fails if it fails or the
# kernel warns. The exit status is the command's, or 125 if anything else went wrong.

. tools/vm/project.bash
. tools/vm/files.bash
. tools/vm/profile.bash

command_status=125
end() {
	local status=$?

	# A run that was refused leaves nothing, and one that failed leaves its log.
	[[ -z ${run_dir:-} || -f $run_dir/log ]] || rm -rf "$run_dir"
	((status == 0)) || exit "$command_status"
}
trap end EXIT

timeout=${TIMEOUT:-600}
[[ $timeout == [1-9]*([0-9]) ]] || die "TIMEOUT is '$timeout', not a number of seconds."

# prepare GUEST
prepare() {
	local file

	select_boot "$(words "${BOOT:-exact}")"
	((!on_host)) || die "The boot '$boot' has no guest."
	cpus=${CPUS:-$cpus}
	[[ $cpus == [1-8] ]] || die "CPUS is '$cpus', not a number from 1 to 8."
	select_guest "$1" "$(words "${KERNEL:-}")"
	[[ $arch != host ]] || die "'host' is not a guest. Choose from: $(names tools/vm/guests)"
	choose_profile
	set_up
	first_time "$module_out/kmod/upmc.ko" build_for_commands
	mkdir -p "$logs"
	image_begin "$(mktemp -d "$(realpath "$logs")/run-$guest-XXXXXX")"
	cp "$out/upmc-relay" "$image/bin"
	cp tools/vm/command.sh "$image"
	for file in "${user_files[@]}"; do add_file "$file"; done
}

# Undoes protocol.sh: gives the command's output and standard error back, and stores its exit
# status and the archive of its files in $run_dir.
unframe() {
	local line name='' failed=0 finished=0 late=0

	while IFS= read -r line; do
		if [[ $line != *"$mark "* ]]; then
			[[ $name != files ]] || printf '%s\n' "$line" >&3
			[[ $name != @(boot|command|profile) ]] || printf '%s\n' "$line" >&2
			continue
		fi
		line=${line#*"$mark "}
		case $line in
		begin\ *) read -r _ name _ <<<"$line" ;;
		stdout\ *) printf %b "${line#* }" ;;
		stderr\ *) printf %b "${line#* }" >&2 ;;
		end\ *)
			if [[ $name == command ]]; then echo "${line#* }" >"$run_dir/status"; else failed=$((failed | ${line#* })); fi
			name=''
			;;
		done) finished=1 ;;
		late) late=1 ;;
		esac
	done 3>"$run_dir/files"
	if ((late)); then
		echo "The guest was stopped: it hung, or needs more than TIMEOUT=$timeout seconds." >&2
	elif ((!finished)); then
		echo "The guest crashed or did not start." >&2
	fi
	((finished && !late && !failed))
}

# Prints the guest's commands.
write_job() {
	local command='upmc-relay sh /command'

	# Programs that format for a terminal see one only if the user does.
	[[ ! -t 3 ]] || command='upmc-relay -t sh /command'
	echo '. /command.sh'
	export_settings
	if [[ -n $period ]]; then
		write_profiled_steps "$command"
	else
		echo "step command $timeout $command"
	fi
	[[ -z $results ]] || echo "step files $((timeout + 600)) send_files"
}

# execute COMMAND [ROOT]: with the shared libraries of that root.
execute() {
	local status=0

	printf '%s\n' "$1" >>"$image/command"
	check_image_size
	[[ -z $period ]] || add_profiler
	[[ -z $results ]] || list_given_files
	write_job 3>&1 >"$image/job"
	image_root=${2:-$sysroot}
	choose_machine
	image_end "$image_root"
	keyboard=$run_dir/keyboard
	mkfifo "$keyboard"
	boot_guest | unframe || status=1
	[[ ! -s $run_dir/files ]] || receive_files || status=1
	if grep -a "$mark kernel " "$run_dir/log" | grep -Ef <(sed 1d tools/vm/kernel-warnings) >/dev/null; then
		echo "The kernel warned:" >&2
		sed -n "s/.*$mark kernel //p" "$run_dir/log" |
			grep -E -m1 -A40 -f <(sed 1d tools/vm/kernel-warnings) >&2 || true
		status=1
	fi
	if ((status)); then
		echo "The guest's log is $run_dir/log" >&2
		return 1
	fi
	status=$(<"$run_dir/status")
	rm -r "$run_dir"
	((status == 0)) || command_status=$status
	return "$status"
}

# Prepares a guest for the shell commands in CMD.
prepare_shell() {
	[[ -n ${CMD:-} ]] || die "Give a command: make -s vm-sh CMD='upmc info'"
	take_project
	prepare "$(words "${GUEST:-arm64}")"
	((${#user_packages[@]} == 0)) || add_package_programs
}
