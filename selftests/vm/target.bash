# SPDX-License-Identifier: MIT OR GPL-2.0-only
# shellcheck disable=SC2034,SC2154,SC2164 # its variables and errexit are the sourcing command's
# Chooses a guest, a boot and a kernel, and builds for them.

# A kernel is one of Debian's, or comes from the script selftests/vm/NAME/build-kernel ARCH,
# which prints a folder with the files `image` and `headers`.
kernel_names() {
	local scripts=(selftests/vm/*/build-kernel)

	scripts=("${scripts[@]%/*}")
	echo 6.1 6.12 latest "${scripts[@]##*/}"
}

# Reads a boot's file. These are its variables, with their defaults.
select_boot() {
	boot=$1
	on_host=0    # run on this machine, not in a guest
	like=        # also run the suites of this other boot,
	except=      # but not these
	full=0       # part of test-full only
	on_request=0 # run only if BOOT names it
	only_guests= # the guests that have this boot, if not all
	variant=     # build in a folder of this name,
	sanitizers=  # with clang and these sanitizers
	cpus=1
	memory=1024
	module=1      # load /upmc.ko
	pmu=1         # the CPU has a PMU
	perf_driver=1 # perf's driver binds to it
	cpu_properties= # appended to QEMU's -cpu, each after a comma
	kernel_args=()
	qemu_args=()
	environment=()
	customise_image() { :; } # a last look at $image, $kernel_dir and the variables above

	# shellcheck disable=SC2046
	one_of boot "$boot" $(names selftests/vm/boots)
	# shellcheck source=/dev/null
	. "selftests/vm/boots/$boot"
}

# Reads a guest's file, which sets $arch and $host_packages and defines machine().
select_guest() {
	guest=$1 kernel=$2

	if [[ $guest == host ]]; then
		arch=host host_packages=(libpfm4-dev libjansson-dev libnl-genl-3-dev)
	else
		# shellcheck disable=SC2046
		one_of guest "$guest" $(names selftests/vm/guests)
		# shellcheck disable=SC2046
		one_of kernel "$kernel" $(kernel_names)
		# shellcheck source=/dev/null
		. "selftests/vm/guests/$guest"
	fi

	case $arch in
	host) triplet= ;;
	arm64) triplet=aarch64-linux-gnu kernel_arch=arm64 flavour=arm64 ;;
	armhf) triplet=arm-linux-gnueabihf kernel_arch=arm flavour=armmp ;;
	amd64) triplet=x86_64-linux-gnu kernel_arch=x86 flavour=amd64 ;;
	esac
	out=build/$arch${variant:+-$variant}
	module_out=$out/linux-$kernel
}

# The host packages that the selected guest needs.
guest_needs() {
	packages host selftests/vm/packages
	[[ -z $sanitizers ]] || echo clang libclang-rt-dev
	printf '%s\n' "${host_packages[@]}"
	[[ $arch == host || $arch == "$(dpkg --print-architecture)" ]] ||
		echo "gcc-${triplet//_/-}" "libc6-dev-$arch-cross"
}

# fetch_root RELEASE: prints the folder of the guest's libraries, which is also the sysroot.
fetch_root() {
	# shellcheck disable=SC2046
	selftests/vm/fetch root "$1" "$arch" $(packages guest selftests/*/packages)
}

fetch_kernel() {
	case $kernel in
	6.1) selftests/vm/fetch kernel bookworm "$arch" "$flavour" ;;
	6.12) selftests/vm/fetch kernel bookworm "$arch" "6.12-$flavour" ;;
	latest) selftests/vm/fetch kernel trixie-backports "$arch" "$flavour" ;;
	*) "selftests/vm/$kernel/build-kernel" "$arch" ;;
	esac
}

# Installs and fetches what the selected guest needs. Sets $sysroot and $kernel_dir.
set_up() {
	# shellcheck disable=SC2046
	need $(guest_needs)
	[[ $arch != host ]] || return 0
	sysroot=$(fetch_root bookworm)
	kernel_dir=$(fetch_kernel)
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
		# Debian's cross compilers prefer their own C library to the sysroot's.
		libs=$sysroot/usr/lib/$triplet
		toolchain="--sysroot=$sysroot -B$libs -L$libs -Wl,-rpath-link,$libs"
		toolchain+=" -isystem $sysroot/usr/include/$triplet -isystem $sysroot/usr/include"
		tools=("CC=$cc $toolchain" "FC=$triplet-gfortran $toolchain" "AR=$triplet-ar"
			"PKG_CONFIG=PKG_CONFIG_SYSROOT_DIR=$sysroot PKG_CONFIG_LIBDIR=$libs/pkgconfig pkg-config")
	fi
	mkdir -p "$out"
	flock "$out/lock" make -s -j"$(nproc)" O="$out" ARCH_NAME="$arch" \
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

# build_suites SUITE...: their programs and their test-only modules.
build_suites() {
	local suite modules=()

	for suite; do
		[[ -f selftests/$suite/settings ]] || die "There is no suite '$suite'."
		need_listed "selftests/$suite/packages"
		[[ ! -f selftests/$suite/kmod/Kbuild ]] || modules+=("selftests/$suite/kmod")
	done
	build "${@/#/suite-}"
	[[ $arch == host ]] || ((${#modules[@]} == 0)) || build_modules MODULE_DIRS="${modules[*]}"
}
