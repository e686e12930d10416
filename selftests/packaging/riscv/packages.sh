#!/bin/bash
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# What a RISC-V board is given: the Debian packages, a module that DKMS has built from them, and the
# installed tests. They are cross-compiled, and then run in the guests with no other upmc there.
# shellcheck disable=SC2016 # the guest expands them
. "$UPMC_TEST_SUPPORT/tap.sh"

# As in `make test`: another setting would have the module built again, and then back.
export WERROR=1 LOGS="$tmp/logs"
source=$UPMC_TEST_SOURCE
cd "$tmp" || exit

# Prints what the guest's files say, after the command has chosen the guest.
ask_guest() {
	bash -c '. "$0/tools/vm/common.bash" && select_boot exact && select_guest riscv64 && set_up && eval "$1"' \
		"$source" "$1"
}

sysroot=$(ask_guest 'echo "$sysroot"')
headers=$(ask_guest 'echo "$kernel_dir"')/headers
release=$(sed -n 's/.*UTS_RELEASE "\(.*\)"/\1/p' "$headers/include/generated/utsrelease.h")

# in_guest BOOT FILES COMMANDS
in_guest() {
	"$source/tools/vm-run" GUEST=riscv64 BOOT="$1" FILES="$2" TIMEOUT=600 CMD="set -e
		rmmod upmc
		mv /upmc.ko /hidden
		rm /bin/upmc /lib/libupmc*
		unset UPMC_TEST_EXACT
		$3"
}

packages_build() {
	mkdir tree
	git -C "$source" ls-files -z --cached --others --exclude-standard -- ':!selftests' |
		tar -C "$source" --null --ignore-failed-read -T - -c | tar -C tree -x
	libs=$sysroot/usr/lib/riscv64-linux-gnu
	# The guest's libraries are unpacked and not installed, so dpkg knows no package of theirs.
	mkdir bin
	printf '#!/bin/sh\nexec /usr/bin/dpkg-shlibdeps --ignore-missing-info -l%s "$@"\n' "$libs" >bin/dpkg-shlibdeps
	printf '#!/bin/sh\nexec /usr/bin/dpkg-buildpackage --host-arch riscv64 --no-check-builddeps "$@"\n' >bin/dpkg-buildpackage
	printf '#!/bin/sh\nexec /usr/bin/riscv64-linux-gnu-gcc %s "$@"\n' "$(ask_guest sysroot_flags)" >bin/riscv64-linux-gnu-gcc
	printf '#!/bin/sh\nPKG_CONFIG_SYSROOT_DIR=%s PKG_CONFIG_LIBDIR=%s exec pkg-config "$@"\n' \
		"$sysroot" "$libs/pkgconfig" >bin/riscv64-linux-gnu-pkg-config
	chmod +x bin/*
	PATH=$tmp/bin:$PATH make -s -C tree deb
	for package in tree/build/deb/*.deb; do
		dpkg-deb --extract "$package" system
	done
	ls tree/build/deb/upmc_*_riscv64.deb
	root=system$(PKG_CONFIG_LIBDIR=system/usr/lib/riscv64-linux-gnu/pkgconfig pkg-config --variable=papi_root upmc-compat)
	ls -L "$root"/{include/papi.h,lib/libpapi.so,lib64/libupmc-core.so.1,lib/pkgconfig/papi.pc,env.sh}
}

# The kernel was configured for a newer compiler, and BTF needs its vmlinux.
dkms_builds_the_module() {
	dkms=$("$source/tools/vm/fetch" package bookworm amd64 dkms)/usr/sbin/dkms
	mkdir dkms modules
	version=$(basename system/usr/src/upmc-*)
	MAKEFLAGS='ARCH=riscv CROSS_COMPILE=riscv64-linux-gnu- CC=riscv64-linux-gnu-gcc CONFIG_DEBUG_INFO_BTF_MODULES=
		CONFIG_CC_HAS_MIN_FUNCTION_ALIGNMENT= CONFIG_CC_HAS_COUNTED_BY=' \
		unshare --map-root-user "$dkms" build "upmc/${version#upmc-}" -k "$release/riscv64" \
		--kernelsourcedir "$headers" --sourcetree "$tmp/system/usr/src" --dkmstree "$tmp/dkms" \
		--installtree "$tmp/modules" --no-depmod
	cp dkms/upmc/*/"$release"/riscv64/module/upmc.ko* system
}

the_packages_count_on_a_u74() {
	rm -r system/usr/{include,src,share/man,share/doc}
	said=$(in_guest u74 system 'cp -r system/usr/share /usr
		cp system/usr/bin/upmc /bin
		cp system/usr/lib/riscv64-linux-gnu/*.so.* /lib
		insmod system/upmc.ko*
		upmc check --quick
		upmc list integer_load_retired')
	contains "$said" 'back end:    module'
	contains "$said" 'Counts integer load instructions'
}

the_installed_tests_pass_on_a_p550() {
	make -s -C "$source/selftests" install INSTALL_PATH="$tmp/tests" CROSS_COMPILE=riscv64-linux-gnu- KERNEL=6.12
	said=$(CPUS=2 in_guest p550 tests tests/run_kselftest.sh) || equal "$said" 'a pass'
	contains "$said" 'selftests: kmod/riscv: modes'
	contains "$said" 'selftests: kmod/riscv-smp: cpus'
	echo "$said" | grep -E '^[0-9]{2} passed, 0 failed, [0-9]+ skipped$'
}

for name in packages_build dkms_builds_the_module the_packages_count_on_a_u74 \
	the_installed_tests_pass_on_a_p550; do
	check $name $name
done
finish
