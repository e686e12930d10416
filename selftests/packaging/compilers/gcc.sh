#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# The user code builds without a warning with the GCC and the headers of other Debian releases.
. "$UPMC_TEST_SUPPORT/tap.sh"

# builds_in RELEASE: the release's own programs run with its folder as their root.
builds_in() {
	root=$("$UPMC_TEST_SOURCE/tools/vm/fetch" root "$1" "$(dpkg --print-architecture)" gcc make \
		libc6-dev pkgconf libpfm4-dev libjansson-dev libnl-genl-3-dev coreutils dash diffutils \
		findutils grep sed)
	mkdir -p "$root/source" "$root/tmp" "$root/dev"
	# shellcheck disable=SC2016 # the inner shell expands it
	unshare --map-root-user --mount sh -ec '
		mount --bind "$1" "$0/source"
		mount --rbind /dev "$0/dev"
		mount -t tmpfs tmp "$0/tmp"
		PATH=$PATH:/usr/sbin
		MAKEFLAGS= chroot "$0" dash -ec "make -s -C /source -j$JOBS SHELL=dash CC=gcc O=/tmp WERROR=1 user
			/tmp/bin/upmc list ticks"' "$root" "$UPMC_TEST_SOURCE"
}

check 'Debian 11' builds_in bullseye
check 'Debian 13' builds_in trixie
finish
