#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# The packages, and then the plain DKMS install, from installing to purging.
. "$UPMC_TEST_SUPPORT/tap.sh"

export PATH=/usr/sbin:/usr/bin DEBIAN_FRONTEND=noninteractive

mount -t tmpfs run /run
/lib/systemd/systemd-udevd --daemon 2>/dev/null
useradd --create-home member
useradd --create-home outsider

# as USER COMMAND
as() {
	runuser -u "$1" -- sh -ec "cd /home/$1; $2"
}

device_belongs_to_the_group() {
	udevadm settle
	equal "$(stat -c '%a %U:%G' /dev/upmc)" '660 root:upmc'
}

packages_install() {
	dpkg -i /debs/*.deb
	contains "$(dkms status upmc -k "$(uname -r)")" installed
	device_belongs_to_the_group
	usermod -aG upmc member
}

member_runs_upmc_check() {
	as member 'UPMC_BACKEND=module upmc check'
}

member_runs_a_benchmark() {
	as member "cc -O2 -o benchmark $PWD/data/benchmark.c \$(pkg-config --cflags --libs upmc)"
	table=$(as member './benchmark --output result.json')
	contains "$table" three-nops
	grep -E '"backend": *"module"' /home/member/result.json
}

member_builds_with_papi() {
	# shellcheck disable=SC2016 # the member's shell expands it
	line='. "$(pkg-config --variable=papi_root upmc-compat)/env.sh"'
	said=$(as member "($line && cc -o client $PWD/papi.c -lpapi) && ./client")
	equal "$said" "upmc's library, upmc's header"
}

outsider_is_told_about_the_group() {
	contains "$(as outsider 'upmc info' 2>&1)" group
	fails as outsider ': </dev/upmc'
}

module_loads_at_boot() {
	rmmod upmc
	/lib/systemd/systemd-modules-load
	device_belongs_to_the_group
}

# The headers bring that about. Their kernel itself would take long to unpack.
new_kernel_gets_the_module() {
	dpkg -i --force-depends /upgrade/*.deb
	contains "$(modinfo -F vermagic /lib/modules/6.12*/updates/dkms/upmc.ko*)" 6.12
}

nothing_is_left() {
	prints_nothing find / -xdev \( -path /checkout -o -path /debs \) -prune -o -iname '*upmc*' -print
	fails getent group upmc
	fails test -e /dev/upmc
	fails test -e /sys/module/upmc
}

packages_purge() {
	dpkg --purge upmc upmc-dkms upmc-events libupmc-dev libupmc1 libupmc-core1
	nothing_is_left
}

plain_install() {
	make -C /checkout install-dkms
	device_belongs_to_the_group
}

plain_uninstall() {
	make -C /checkout uninstall-dkms
	nothing_is_left
}

for name in packages_install member_runs_upmc_check member_runs_a_benchmark member_builds_with_papi \
	outsider_is_told_about_the_group module_loads_at_boot new_kernel_gets_the_module packages_purge \
	plain_install plain_uninstall; do
	check $name $name
done
finish
