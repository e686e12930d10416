#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# What the libraries export.
. "$UPMC_TEST_SUPPORT/tap.sh"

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
	sed -n 's/^\t\([A-Za-z0-9_]*\);$/\1/p' "$UPMC_TEST_SOURCE/lib/$1.map" | sort | diff "$tmp/public" -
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

# opens EVENT: prints the loader's log, and then the library's last message.
opens() {
	cc -I"$UPMC_TEST_SOURCE/include" -o "$tmp/open" data/open.c -L"$lib" -Wl,-rpath,"$lib" -lupmc
	LD_DEBUG=files "$tmp/open" "$1" 2>&1
}

libpfm_waits_for_a_vendor_name() {
	contains "$(opens ticks)" 'no error'
	opens cycles,r01c2,L1-dcache-loads,task-clock | fails grep libpfm
	contains "$(opens uops_issued:any)" 'file=libpfm.so.4'
}

# The loader would otherwise run, and be counted, in a program's first measurement.
measuring_binds_nothing() {
	cc -I"$UPMC_TEST_SOURCE/include" -o "$tmp/measure" data/measure.c -L"$lib" -Wl,-rpath,"$lib",-z,now -lupmc
	UPMC_EVENTS=ticks UPMC_OUTPUT=$tmp LD_DEBUG=bindings "$tmp/measure" 2>"$tmp/log"
	contains "$(cat "$tmp/log")" 'binding file'
	equal "$(sed -n '/^begin$/,/^end$/p' "$tmp/log" | xargs)" 'begin end'
}

a_broken_libpfm_is_named() {
	mkdir "$tmp/broken"
	: >"$tmp/broken/libpfm.so.4"
	export LD_LIBRARY_PATH="$tmp/broken"
	contains "$(opens ticks)" 'no error'
	contains "$(opens uops_issued:any)" "need libpfm4, which cannot be loaded: $tmp/broken/libpfm.so.4"
}

for archive in "$lib"/*.a; do
	name=$(basename "$archive" .a)
	check "version_script_of_$name" version_script_is_complete "$name"
done
check names_are_prefixed names_are_prefixed
check reads_are_functions_too reads_are_functions_too
check counting_needs_no_netlink_json_or_tables counting_needs_little
check libpfm_waits_for_a_vendor_name libpfm_waits_for_a_vendor_name
check measuring_binds_nothing measuring_binds_nothing
check a_broken_libpfm_is_named a_broken_libpfm_is_named
finish
