# SPDX-License-Identifier: MIT OR GPL-2.0-only
# shellcheck disable=SC2034,SC2154,SC2164 # its variables and errexit are the sourcing command's
# Chooses a guest, a boot and a kernel, and builds for them.

# A kernel is one of Debian's, or comes from the script tools/vm/NAME/build-kernel ARCH,
# which prints a folder with the files `image` and `headers`.
kernel_names() {
	local scripts=(tools/vm/*/build-kernel)

	scripts=("${scripts[@]%/*}")
	echo 5.10 6.1 6.12 latest rt "${scripts[@]##*/}"
}

boot_folders=(tools/vm/boots)

# Reads a boot's file. These are its variables, with their defaults.
select_boot() {
	local folder

	boot=$1
	on_host=0    # run on this machine, not in a guest
	like=        # what runs in this other boot runs here too
	full=0       # so slow that only `make test-full` boots it
	on_request=0 # run only if BOOT names it
	only_guests= # the guests that have this boot, if not all
	variant=     # build in a folder of this name,
	sanitizers=  # with clang and these sanitizers
	cpus=1
	memory=1024
	module=1      # load /upmc.ko
	pmu=1         # the CPU has a PMU
	perf_driver=1 # perf's driver binds to it
	patched=0     # the guest needs a QEMU from tools/vm/qemu, which x86 always does
	cpu_model=    # in place of an Arm or RISC-V guest's own
	cpu_properties= # appended to QEMU's -cpu, each after a comma
	kernel_args=()
	qemu_args=()
	environment=()
	customise_image() { :; } # a last look at $image, $kernel_dir and the variables above
	customise_machine() { :; } # and at the command $qemu

	# shellcheck disable=SC2046
	one_of boot "$boot" $(names "${boot_folders[@]}")
	for folder in "${boot_folders[@]}"; do
		# shellcheck source=/dev/null
		[[ ! -f $folder/$boot ]] || . "$folder/$boot"
	done
}

# Reads a guest's file, which defines the function machine() and these variables.
read_guest() {
	arch=        # Debian's name for the architecture,
	triplet=     # the compiler's,
	kernel_arch= # the kernel's,
	flavour=     # and the flavour of Debian's kernel
	host_packages=()
	sampled_event= # what perf samples for a profile of instructions, if it can

	debian=bookworm  # the release that its libraries are from,
	stock_kernel=6.1 # that release's kernel,
	lacks=           # and the guest packages that the release does not have for it

	kernels=      # those that `make test-matrix` boots,
	full_kernels= # and those that `make test-full` adds
	only_boots=   # the boots that it has, if not all
	unusual=0     # only programs that were written for it work here
	boards=       # a pattern in /proc/cpuinfo of the real machines that it stands for, if any
	board_suites= # the suites that those run, if not all

	# shellcheck disable=SC2046
	one_of guest "$1" $(names tools/vm/guests)
	# shellcheck source=/dev/null
	. "tools/vm/guests/$1"
}

# One guest for each architecture: that whose file names the toolchain.
toolchain_guests() {
	grep -l '^triplet=' tools/vm/guests/* | sed 's|.*/||'
}

# select_guest GUEST [KERNEL]: by default with the guest's stock kernel.
select_guest() {
	guest=$1 kernel=${2:-}

	if [[ $guest == host ]]; then
		arch=host triplet='' host_packages=(libpfm4-dev libjansson-dev libnl-genl-3-dev)
	else
		read_guest "$guest"
		kernel=${kernel:-$stock_kernel}
		((!patched)) || mapfile -tO "${#host_packages[@]}" host_packages < <(packages tools/vm/qemu/packages)
		# shellcheck disable=SC2046
		one_of kernel "$kernel" $(kernel_names)
		[[ $kernel != rt || " $kernels " == *' rt '* ]] ||
			die "The guest $guest has no real-time kernel. Use GUEST=arm64 with KERNEL=rt."
		[[ $debian == bookworm || $kernel == "$stock_kernel" ]] ||
			die "The guest $guest has only KERNEL=$stock_kernel."
	fi
	out=build/$arch${variant:+-$variant}
	module_out=$out/linux-$kernel
}

# The host packages that the selected guest needs.
guest_needs() {
	packages tools/vm/packages
	[[ -z $sanitizers ]] || echo clang libclang-rt-dev
	printf '%s\n' "${host_packages[@]}"
	[[ $arch == host || $arch == "$(dpkg --print-architecture)" ]] ||
		echo "gcc-${triplet//_/-}" "libc6-dev-$arch-cross"
}

# fetch_root RELEASE [PACKAGE...]: prints the folder of the guest's libraries, which is also the sysroot.
fetch_root() {
	# shellcheck disable=SC2046
	tools/vm/fetch root "$1" "$arch" $(packages tools/vm/guest-packages | grep -vxF "$lacks") "${@:2}"
}

fetch_kernel() {
	case $kernel in
	"$stock_kernel") tools/vm/fetch kernel "$debian" "$arch" "$flavour" ;;
	5.10) tools/vm/fetch kernel bullseye "$arch" "$flavour" ;;
	6.12) tools/vm/fetch kernel bookworm "$arch" "6.12-$flavour" ;;
	rt) tools/vm/fetch kernel bookworm "$arch" "6.12-rt-$flavour" ;;
	latest) tools/vm/fetch kernel trixie-backports "$arch" "$flavour" ;;
	*) "tools/vm/$kernel/build-kernel" "$arch" ;;
	esac
}

# Installs and fetches what the selected guest needs. Sets $sysroot and $kernel_dir.
set_up() {
	# shellcheck disable=SC2046
	need $(guest_needs)
	[[ $arch != host ]] || return 0
	sysroot=$(fetch_root "$debian")
	kernel_dir=$(fetch_kernel)
}

# The flags with which a compiler builds against $sysroot. Debian's cross compilers would prefer
# their own C and C++ libraries.
sysroot_flags() {
	local libs=$sysroot/usr/lib/$triplet

	echo "--sysroot=$sysroot -B$libs -L$libs -Wl,-rpath-link,$libs" \
		"-isystem $sysroot/usr/include/$triplet -isystem $sysroot/usr/include"
}

cxx_compiler() {
	local version=("$sysroot"/usr/include/c++/*)

	version=("${version[@]##*/}")
	echo "$triplet-g++ -nostdinc++ -isystem $sysroot/usr/include/c++/${version[0]}" \
		"-isystem $sysroot/usr/include/$triplet/c++/${version[0]} $(sysroot_flags)" \
		"-L$sysroot/usr/lib/gcc/$triplet/${version[0]}"
}

# cross_package NAME: Debian's package of the compiler NAME for the selected guest.
cross_package() {
	if [[ $arch == "$(dpkg --print-architecture)" ]]; then echo "$1"; else echo "$1-${triplet//_/-}"; fi
}

# build [VARIABLE=VALUE...] TARGET...: make, for the selected guest.
build() {
	local tools=() cc=$triplet-gcc cflags='' libs toolchain

	if [[ -n $sanitizers ]]; then
		# Unlike gcc, clang has one run-time library for them all, and so one place for reports.
		tools=(CC=clang) cc="clang --target=$triplet --gcc-toolchain=/usr -Qunused-arguments"
		cflags="-fsanitize=$sanitizers -fno-sanitize-recover=all"
		cflags+=" -Wno-pointer-integer-compare" # the harness's EXPECT_TRUE does that
	fi
	if [[ $arch != host ]]; then
		libs=$sysroot/usr/lib/$triplet
		toolchain=$(sysroot_flags)
		tools=("CC=$cc $toolchain" "CXX=$(cxx_compiler)" "FC=$triplet-gfortran $toolchain" "AR=$triplet-ar"
			"PKG_CONFIG=PKG_CONFIG_SYSROOT_DIR=$sysroot PKG_CONFIG_LIBDIR=$libs/pkgconfig pkg-config")
	fi
	mkdir -p "$out"
	flock "$out/lock" make -s -j"$JOBS" O="$out" ARCH_NAME="$arch" \
		EXTRA_CFLAGS="$cflags ${EXTRA_CFLAGS:-}" "${tools[@]}" "$@" >&2
}

# build_modules [VARIABLE=VALUE...]: the module, or those in MODULE_DIRS, for the selected kernel.
build_modules() {
	local kbuild="make -s -C $kernel_dir/headers ARCH=$kernel_arch CROSS_COMPILE=$triplet-"

	# The newer kernels were configured for a newer compiler, and BTF needs their vmlinux.
	kbuild+=" CC=$triplet-gcc CONFIG_DEBUG_INFO_BTF_MODULES= CONFIG_CC_HAS_ASSUME="
	kbuild+=" CONFIG_CC_HAS_MIN_FUNCTION_ALIGNMENT= CONFIG_CC_HAS_COUNTED_BY= ${KBUILD_FLAGS:-}"
	build KDIR="$kernel_dir/headers" KBUILD="$kbuild" MODULE_O="$module_out" "$@" module \
		2> >(grep -vE 'differs from the one used|The kernel was built (by|with):|You are using:' >&2)
}

# Builds what a guest needs to run a user's command.
build_for_commands() {
	build user "$out"/upmc-{relay,profile}
	build_modules MODULE_DIRS=kmod
}

# first_time FILE COMMAND...: a build, which is worth a word only if FILE has yet to be made.
first_time() {
	local file=$1
	shift

	if [[ -e $file ]]; then
		"$@"
	else
		with_progress "Building upmc for $arch" "$@"
	fi
}
