#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# What the libraries export.
. ../support/tap.sh

lib=$UPMC_TEST_BUILD/lib

# defined VISIBILITY ARCHIVE
defined() {
	readelf -sW "$2" | awk -v visibility="$1" '$5 ~ /GLOBAL|WEAK/ && $6 ~ visibility && $7 != "UND" {
		print $8
	}' | sort -u
}

exported() {
	nm -D --defined-only "$1" | awk '$2 != "A" { sub(/@.*/, "", $3); print $3 }' | sort -u
}

version_script_is_complete() {
	defined DEFAULT "$lib/$1.a" >"$tmp/public"
	test -s "$tmp/public"
	exported "$lib/$1.so" | diff "$tmp/public" -
}

# A static link sees the hidden names too.
names_are_prefixed() {
	equal "$(defined . "$lib/libupmc.a" | grep -v '^upmc_')" ''
}

reads_are_functions_too() {
	equal "$(exported "$lib/libupmc.so" | grep -cxE 'upmc_(read|read_relaxed|cycles_raw)')" 3
}

# The example counts cycles and instructions. Without a PMU it fails, but only after the look-up.
counting_needs_little() {
	echo 'int __wrap_pfm_initialize(void) { __builtin_trap(); }' >"$tmp/trap.c"
	cc -static -I"$UPMC_TEST_SOURCE/include" -o "$tmp/count" "$tmp/trap.c" \
		"$UPMC_TEST_SOURCE/Documentation/examples/count.c" "$lib/libupmc.a" -lpfm \
		-Wl,--wrap=pfm_initialize
	"$tmp/count" || equal $? 1
}

for archive in "$lib"/*.a; do
	name=$(basename "$archive" .a)
	check "version_script_of_$name" version_script_is_complete "$name"
done
check names_are_prefixed names_are_prefixed
check reads_are_functions_too reads_are_functions_too
check counting_needs_no_netlink_json_or_tables counting_needs_little
finish
