#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# The user code builds with another compiler, with another C library, and for a CPU that lacks 64-bit atomics.
# shellcheck disable=SC2046,SC2086 # lists of flags
. "$UPMC_TEST_SUPPORT/tap.sh"

source=$UPMC_TEST_SOURCE

build() {
	make -s -C "$source" -j"$JOBS" WERROR=1 "$@"
}

# Debian has no musl builds of the three libraries, so only a program that counts is linked.
musl() {
	mkdir "$tmp/include"
	ln -s /usr/include/linux /usr/include/asm-generic "/usr/include/$(cc -print-multiarch)/asm" \
		/usr/include/perfmon /usr/include/jansson*.h "$tmp/include"
	objects=$(cd "$source" && find lib tools/upmc -name '*.c' | sed "s|\(.*\)c$|$tmp/musl/obj/\1o|")
	build O="$tmp/musl" CC=musl-gcc CFLAGS=-O0 CPPFLAGS="-isystem $tmp/include" $objects "$tmp/musl/lib/libupmc.a"
	musl-gcc -static -I"$source/include" -isystem "$tmp/include" -o "$tmp/client" data/client.c \
		"$tmp/musl/obj/lib/core/events/pfm_shared.o" "$tmp/musl/lib/libupmc.a"
	equal "$("$tmp/client" ticks)" 'ticks advanced'
}

static_link_without_atomics() {
	root=$("$source/tools/vm/fetch" root bookworm armhf libc6-dev libpfm4-dev libjansson-dev libnl-genl-3-dev)
	libs=$root/usr/lib/arm-linux-gnueabihf
	cc="arm-linux-gnueabihf-gcc -march=armv6+fp -marm --sysroot=$root -B$libs -L$libs -Wl,-rpath-link,$libs"
	cc="$cc -isystem $root/usr/include/arm-linux-gnueabihf -isystem $root/usr/include"
	build O="$tmp/v6" CC="$cc" CFLAGS=-O0 PKG_CONFIG="PKG_CONFIG_SYSROOT_DIR=$root PKG_CONFIG_LIBDIR=$libs/pkgconfig pkg-config" \
		install-user PREFIX="$tmp/prefix"
	$cc -static -o "$tmp/v6/client" data/client.c \
		$(PKG_CONFIG_PATH="$tmp/prefix/lib/pkgconfig" pkg-config --static --cflags --libs upmc)
}

with_clang() {
	build O="$tmp/clang" CC=clang CFLAGS=-O1 user
	"$tmp/clang/bin/upmc" list ticks
}

check clang with_clang
check musl musl
check static_link_without_atomics static_link_without_atomics
finish
