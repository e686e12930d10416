# SPDX-License-Identifier: MIT OR GPL-2.0-only
# shellcheck shell=sh disable=SC2034,SC2154 # its variables are run_kselftest.sh's
# What the tests change on a board, and how it is put back.

remember_machine() {
	for file in /proc/sys/kernel/nmi_watchdog /proc/sys/kernel/perf_* /proc/sys/kernel/core_pattern \
		/sys/bus/event_source/devices/*/rdpmc /sys/devices/system/cpu/cpu[0-9]*/online; do
		[ ! -w "$file" ] || echo "$file $(cat "$file")"
	done | sort -r >"$scratch/settings" # the CPUs come first
	if [ -d /sys/module/upmc ]; then was_loaded=1; else was_loaded=0; fi
	all_cpus=$(taskset -p $$ | sed 's/.*: //')
	first_cpu=$(sed -n 's/^Cpus_allowed_list:[^0-9]*\([0-9]*\).*/\1/p' /proc/$$/status)
	nr_cpus=$(nproc)
}

# A test that is killed leaves its changes behind.
put_settings_back() {
	while read -r file value; do
		[ "$(cat "$file")" = "$value" ] || echo "$value" >"$file" || true
	done <"$scratch/settings"
}

# set_if_present FILE VALUE
set_if_present() {
	[ ! -w "$1" ] || echo "$2" >"$1" || true
}

# What the tests take for granted, since the guests start so.
set_as_in_a_guest() {
	# Some tests fault on purpose, which must start no crash reporter and leave no file.
	set_if_present /proc/sys/kernel/core_pattern core
	# shellcheck disable=SC3045 # dash and busybox have it
	ulimit -c 0
	for file in /sys/bus/event_source/devices/*/rdpmc; do
		set_if_present "$file" 1
	done
	# On Arm the watchdog would hold the cycle counter.
	case $guest in arm*) set_if_present /proc/sys/kernel/nmi_watchdog 0 ;; esac
}

put_machine_back() {
	put_settings_back
	for file in "$tests"/*/*.ko "$tests"/*/*/*.ko; do
		name=$(basename "$file" .ko)
		[ ! -d "/sys/module/$name" ] || rmmod "$name"
	done
	unload
	[ "$was_loaded" = 0 ] || modprobe upmc 2>/dev/null || load
}

# confine_to CPUS: the suites of a boot with one CPU count on never being moved.
confine_to() {
	put_settings_back
	if [ "$1" = 1 ]; then taskset -pc "$first_cpu" $$; else taskset -p "$all_cpus" $$; fi >/dev/null
}

load() {
	[ -d /sys/module/upmc ] || insmod "$UPMC_TEST_MODULE"
}

# Tests insert the module from a plain file, and DKMS may have compressed it.
copy_installed_module() {
	installed=$(modinfo -n upmc) || return
	case $installed in
	*.xz) xz -dc "$installed" ;;
	*.zst) zstd -dc "$installed" ;;
	*.gz) gzip -dc "$installed" ;;
	*) cat "$installed" ;;
	esac >"$UPMC_TEST_MODULE"
}

# Loads the folder's module, or else the one that is installed, in place of any that is running.
find_module() {
	mark_kernel_log
	if [ ! -f "$UPMC_TEST_MODULE" ] && ! copy_installed_module 2>/dev/null; then
		# One that was loaded by hand could not be loaded again.
		[ "$was_loaded" = 0 ] || {
			trap 'rm -rf "$tests"' EXIT
			die "The module's file is neither in this folder nor installed. Copy it to $folder/upmc.ko."
		}
		report_trouble 'The module is neither in this folder nor installed'
		return 1
	fi
	said=$({ unload && load; } 2>&1) && return
	report_trouble 'The module does not load' "$said" "$(kernel_log)"
	return 1
}

mark_kernel_log() {
	last_logged=$(dmesg | tail -n 1)
}

# The lines since mark_kernel_log, or all if that one has left the kernel's buffer.
kernel_log() {
	dmesg | last=$last_logged awk '{ line[++n] = $0 } $0 == ENVIRON["last"] { n = 0 }
		END { for (i = 1; i <= n; i++) print line[i] }'
}
