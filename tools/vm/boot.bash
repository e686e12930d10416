# SPDX-License-Identifier: MIT OR GPL-2.0-only
# shellcheck disable=SC2034,SC2154,SC2164 # its variables and errexit are the sourcing command's
# Runs QEMU under a watchdog. protocol.sh describes the marks in a guest's output.

mark=@@upmc
boot_timeout=${BOOT_TIMEOUT:-180}

# Lets the guest's file turn the boot's variables into the command $qemu, and $exact.
choose_machine() {
	local threads=single # with several, a CPU can miss the kernel's patches to its own code

	qemu=()
	customise_image
	machine
	customise_machine
	qemu+=(-smp "$cpus" -m "$memory" -accel "tcg,thread=$threads" -nodefaults -nic none
		-display none -no-reboot -serial stdio "${qemu_args[@]}")
}

# Under this option one nanosecond is one instruction, and idle time is skipped.
icount=(-icount 'shift=0,sleep=off')

# arm_machine PROGRAM CPU: a second CPU would leak into the instruction count, which is global.
arm_machine() {
	local program=$1 cpu=${cpu_model:-$2}

	((!patched)) || program=$(tools/vm/qemu/build arm)
	((pmu)) || cpu+=,pmu=off
	qemu=("$program" -M virt -cpu "$cpu$cpu_properties")
	kernel_args+=(console=ttyAMA0)
	exact=$((cpus == 1))
	((!exact)) || qemu+=("${icount[@]}")
}

# Starts the device tree $tree as QEMU's own, for fdtput to change.
use_device_tree() {
	tree=$run_dir/virt.dtb
	"${qemu[@]}" -smp "$cpus" -m "$memory" -nodefaults -nic none -display none \
		-machine dumpdtb="$tree" 2>/dev/null
	qemu+=(-dtb "$tree")
}

# The newest CPU. Pointer authentication is very slow to emulate. Linux turns SVE on at its first
# use after a switch, and QEMU would count the instruction that trapped twice.
arm64_max=max,pauth=off,sve=off,sme=off

arm64_machine() {
	arm_machine qemu-system-aarch64 "$1"
	((perf_driver)) || kernel_args+=(initcall_blacklist=armv8_pmu_driver_init)
}

# x86_machine CPU: the PMU model counts through icount, for each CPU on its own.
x86_machine() {
	local program switch=(off on)

	program=$(tools/vm/qemu/build x86)
	qemu=("$program" -M pc -cpu "$1,check=off,pmu=${switch[pmu]}$cpu_properties" "${icount[@]}")
	# The boot's own arguments come last, and win.
	kernel_args=(console=ttyS0 nmi_watchdog=1 mitigations=off tsc=reliable no_timer_check
		tsc_early_khz=1000000 "${kernel_args[@]}")
	exact=1
}

# The console's input. A caller whose steps end at a line there makes this a FIFO.
keyboard=/dev/null

# copy_console SECONDS: until it closes. Fails if a step outlasts its time on this machine's clock,
# and then leaves an unfinished line in $line.
copy_console() {
	local deadline=$((SECONDS + $1)) more status

	while ((SECONDS < deadline)); do
		status=0
		IFS= read -r -t $((deadline - SECONDS + 1)) more || status=$?
		line+=$more
		((status <= 128)) || break
		((status == 0)) || return 0
		printf '%s\n' "$line"
		case $line in
		*"$mark begin "*) deadline=$((SECONDS + ${line##* } + 5)) ;;
		*"$mark end "*) deadline=$((SECONDS + boot_timeout)) ;;
		esac
		line=
	done
	return 1
}

# Gives a guest that can be asked to end its step some seconds to do so.
ask_to_stop() {
	[[ -p $keyboard ]] || return
	echo "$mark late"
	echo 1<>"$keyboard"
	copy_console 30
}

watch_console() {
	local line='' hung=0

	copy_console "$boot_timeout" || ask_to_stop || hung=1
	[[ -z $line ]] || printf '%s\n' "$line"
	((!hung)) || echo "$mark hung"
}

# Boots $run_dir/initramfs, and copies the console to standard output and to $run_dir/log.
boot_guest() (
	local console pid

	exec {console}< <(exec "${qemu[@]}" -kernel "$kernel_dir/image" -initrd "$run_dir/initramfs" \
		-append "loglevel=3 panic=-1 oops=panic cryptomgr.notests ${kernel_args[*]}" \
		<>"$keyboard" 2>"$run_dir/qemu.log")
	pid=$!
	trap 'kill -9 $pid 2>/dev/null || true; rm -f "$run_dir"/{initramfs,keyboard}' EXIT
	trap 'exit 130' INT TERM HUP
	watch_console <&"$console" | tee "$run_dir/log" || true
	cat "$run_dir/qemu.log" >>"$run_dir/log"
)
