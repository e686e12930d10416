# SPDX-License-Identifier: MIT OR GPL-2.0-only
# shellcheck disable=SC2034,SC2154,SC2164 # its variables and errexit are the sourcing command's
# Runs one command in a guest, as root. Prints only its output, and fails if it fails or the
# kernel warns. The exit status is the command's, or 125 if anything else went wrong.

. tools/vm/project.bash

command_status=125
end() {
	exit $(($? ? command_status : 0))
}
trap end EXIT

timeout=${TIMEOUT:-600}
[[ $timeout == [1-9]*([0-9]) ]] || die "TIMEOUT is '$timeout', not a number of seconds."

# prepare GUEST
prepare() {
	select_boot "$(words "${BOOT:-exact}")"
	((!on_host)) || die "The boot '$boot' has no guest."
	cpus=${CPUS:-$cpus}
	[[ $cpus == [1-8] ]] || die "CPUS is '$cpus', not a number from 1 to 8."
	select_guest "$1" "$(words "${KERNEL:-}")"
	[[ $arch != host ]] || die "'host' is not a guest. Choose from: $(names tools/vm/guests)"
	set_up
	build user "$out/relay"
	build_modules
	mkdir -p "$logs"
	image_begin "$(mktemp -d "$logs/run-$guest-XXXXXX")"
	cp "$out/relay" "$image/bin"
}

# Undoes protocol.sh: gives the command's output and standard error back, and stores its exit
# status and the archive of its files in $run_dir.
unframe() {
	local line name='' failed=0 finished=0

	while IFS= read -r line; do
		if [[ $line != *"$mark "* ]]; then
			[[ $name != files ]] || printf '%s\n' "$line" >&3
			[[ $name != @(boot|command) ]] || printf '%s\n' "$line" >&2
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
		hung) finished=hung ;;
		esac
	done 3>"$run_dir/files"
	case $finished in
	0) echo "The guest crashed or did not start." >&2 ;;
	hung) echo "The guest was stopped: it hung, or needs more than TIMEOUT=$timeout seconds." >&2 ;;
	1) return $((failed != 0)) ;;
	esac
	return 1
}

# The guest's commands. What was put into its working folder is given one time, so that whatever
# has another afterwards is the command's work.
write_job() {
	local name terminal=

	# Programs that format for a terminal see one only if the user does.
	[[ ! -t 3 ]] || terminal=-t
	for name in UPMC_{BACKEND,EVENTS,LABELS,REGIONS} PAPI_EVENTS; do
		[[ -z ${!name:-} ]] || printf 'export %s=%s\n' "$name" "'${!name//\'/\'\\\'\'}'"
	done
	cat <<-EOT
		send_files() {
			find . -newer /before ! -newer /given ! -type d -exec rm {} +
			set -o pipefail
			tar -cf - . | gzip -1 | base64
		}
		cd /root
		touch -d 1999-01-01 /before && touch -d 1999-01-02 /given && find . -exec touch -r /given {} +
		step command $timeout relay $terminal sh /command
	EOT
	[[ -z ${results:-} ]] || echo "step files $timeout send_files"
}

# execute COMMAND [ROOT]
execute() {
	local status=0

	printf '%s\n' "$1" >"$image/command"
	write_job 3>&1 >"$image/job"
	image_root=${2:-$sysroot}
	choose_machine
	image_end "$image_root"
	boot_guest | unframe || status=1
	if [[ -s $run_dir/files ]]; then
		base64 -d "$run_dir/files" | tar -xzm -C "$results" --no-same-owner --no-overwrite-dir || status=1
	fi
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
	add_project_files
}
