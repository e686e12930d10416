#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# Builds the module against Linux 6.1's headers, disguised as those of an older kernel.
. "$UPMC_TEST_SUPPORT/tap.sh"

# gets_one_error LINE...: the lines make up <linux/version.h>.
gets_one_error() {
	kernel=$("$UPMC_TEST_SOURCE/tools/vm/fetch" kernel bookworm amd64 amd64)
	cp -r "$UPMC_TEST_SOURCE/kmod" "$UPMC_TEST_SOURCE/include" "$tmp"
	mkdir -p "$tmp/old/linux"
	printf '#define %s\n' "$@" 'KERNEL_VERSION(a, b, c) (((a) << 16) + ((b) << 8) + (c))' >"$tmp/old/linux/version.h"

	fails env -u MAKEFLAGS make -s -C "$kernel/headers" M="$tmp/kmod" ARCH=x86 \
		CROSS_COMPILE=x86_64-linux-gnu- NOSTDINC_FLAGS="-nostdinc -I$tmp/old" 2>"$tmp/log"
	equal "$(grep -c 'error:' "$tmp/log")" 1
	contains "$(cat "$tmp/log")" 'upmc needs Linux 5.10 or later'
}

check 'Linux 5.9' gets_one_error 'LINUX_VERSION_CODE 0x050910'
finish
