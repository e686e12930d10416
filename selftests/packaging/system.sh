#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# `make install` as root, with Debian's DKMS and kernel headers, on a throw-away copy of this system.
# shellcheck disable=SC2016 # make and other scripts expand them
if [ "${1:-}" != inside ]; then
	exec unshare --map-root-user --mount "$0" inside
fi
. "$UPMC_TEST_SUPPORT/tap.sh"

fetch=$UPMC_TEST_SOURCE/tools/vm/fetch
kernel=$("$fetch" kernel bookworm amd64 amd64)
dkms=$("$fetch" package bookworm amd64 dkms)
release=$(basename "$kernel"/lib/modules/*)
headers=/lib/modules/$release/build

mkdir "$tmp/layers" "$tmp/bin"
mount -t tmpfs layers "$tmp/layers"
for folder in /etc /usr /var; do
	layer=$tmp/layers$folder
	mkdir -p "$layer/upper" "$layer/work"
	mount -t overlay -o "lowerdir=$folder,upperdir=$layer/upper,workdir=$layer/work" copy $folder || exit
done
trap 'umount -l "$tmp/layers"; rm -rf "$tmp"' EXIT
cp -R "$dkms/usr" "$dkms/etc" /
mkdir -p /var/lib/dkms /etc/modules-load.d /etc/udev "/lib/modules/$release"
echo 'sign_file=/bin/true' >>/etc/dkms/framework.conf

# The system is to run that kernel, and nothing may reach the real one.
printf '#!/bin/sh\n[ "$1" = -r ] && echo %s || /usr/bin/uname "$@"\n' "$release" >"$tmp/bin/uname"
chmod +x "$tmp/bin/uname"
for name in modprobe rmmod udevadm groupadd groupdel; do
	ln -s /bin/true "$tmp/bin/$name"
done
PATH=$tmp/bin:$PATH:/usr/sbin

run() {
	make -s -C "$UPMC_TEST_SOURCE" O="$UPMC_TEST_BUILD" "$@" 2>&1
}

# with_headers FILE SCRIPT: the kernel's headers, after sed has run on one of their files.
with_headers() {
	rm -rf "$headers"
	mkdir "$headers"
	(cd "$kernel/headers" && cp -R .config Makefile Module.symvers arch include "$headers")
	ln -s "$kernel/headers/scripts" "$kernel/headers/tools" "$headers"
	sed -i "$2" "$headers/$1"
}

module_files() {
	find /usr/src /etc/modules-load.d /etc/udev /var/lib/dkms /lib/modules/ -name '*upmc*' >"$tmp/found" &&
		sort "$tmp/found"
}

program_starts() {
	cc -o "$tmp/client" data/client.c -L/usr/local/lib -lupmc
	equal "$(env -u LD_LIBRARY_PATH "$tmp/client" ticks)" 'ticks advanced'
}

# gets_the_library_alone FILE SCRIPT REASON
gets_the_library_alone() {
	with_headers "$1" "$2"
	said=$(run install)
	contains "$said" "$3"
	program_starts
	prints_nothing module_files
	run uninstall
}

programs_start_where_the_loader_skips_usr_local() {
	sed -i '\|/usr/local|d' /etc/ld.so.conf /etc/ld.so.conf.d/*
	run install-user
	program_starts
	run uninstall-user
	fails test -e /etc/ld.so.conf.d/upmc.conf
}

failed_build_leaves_nothing() {
	with_headers Makefile '1i$(error broken headers)'
	fails run install-dkms
	prints_nothing module_files
}

failed_upgrade_keeps_the_old_module() {
	with_headers Makefile ''
	said=$(run install-dkms VERSION=0.9)
	contains "$said" 'Cleaning build area'
	lacks "$said" 'bad exit status'
	before=$(module_files)
	contains "$before" upmc.ko
	sed -i '1i$(if $(findstring /0.9/,$(M)),,$(error broken headers))' "$headers/Makefile"
	fails run install-dkms
	equal "$(module_files)" "$before"
}

# DKMS says with 77 that it has skipped a kernel, which does not fail the kernel's upgrade.
old_kernel_is_skipped_at_an_upgrade() {
	dkms unbuild upmc/0.9 -k "$release"
	with_headers include/generated/uapi/linux/version.h 's/CODE .*/CODE 328704/'
	status=0
	dkms build upmc/0.9 -k "$release" || status=$?
	equal "$status" 77
	dkms autoinstall -k "$release"
}

# DKMS 3.2 warns of these at every build.
dkms_conf_has_nothing_deprecated() {
	fails grep -E '^(CLEAN|REMAKE_INITRD|MODULES_CONF)' /usr/src/upmc-0.9/dkms.conf
	grep '^MAKE' /usr/src/upmc-0.9/dkms.conf
}

check too_old gets_the_library_alone include/generated/uapi/linux/version.h 's/CODE .*/CODE 328704/' \
	'is Linux 5.4, and the module needs 5.10'
check lacks_an_option gets_the_library_alone include/config/auto.conf /CONFIG_PERF_EVENTS=/d \
	'without CONFIG_PERF_EVENTS'
check real_time gets_the_library_alone include/config/auto.conf '$aCONFIG_PREEMPT_RT=y' \
	'with CONFIG_PREEMPT_RT'
for name in programs_start_where_the_loader_skips_usr_local failed_build_leaves_nothing \
	failed_upgrade_keeps_the_old_module dkms_conf_has_nothing_deprecated old_kernel_is_skipped_at_an_upgrade; do
	check $name $name
done
finish
