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

# version_script_is_complete LIBRARY FOLDER
version_script_is_complete() {
	sed -n 's/^\t\([A-Za-z0-9_]*\);$/\1/p' "$UPMC_TEST_SOURCE/lib/$2/$1.map" | sort >"$tmp/listed"
	test -s "$tmp/listed"
	exported "$lib/$1.so.1" | diff "$tmp/listed" -
	# libupmc.a holds the core too.
	[ "$1" != libupmc ] || exported "$lib/libupmc-core.so.1" >>"$tmp/listed"
	defined DEFAULT "$lib/$1.a" >"$tmp/public"
	sort "$tmp/listed" | diff "$tmp/public" -
}

private_exports_are_all_used() {
	nm -D "$lib/libupmc-core.so.1" "$lib/libupmc.so.1" | awk '$3 ~ /@UPMC_PRIVATE/ { print $3 }' |
		tr -s @ | sort >"$tmp/given"
	grep "^upmc_set_errmsg@UPMC_PRIVATE_$(release)\$" "$tmp/given"
	nm -Du "$lib/libupmc.so.1" "$lib/libupmc-compat.so.1" | awk '$2 ~ /@UPMC_PRIVATE/ { print $2 }' |
		sort -u | diff "$tmp/given" -
}

release() {
	sed -n '/^## [0-9]/ { s/^## \([0-9.]*\).*/\1/p; q; }' "$UPMC_TEST_SOURCE/CHANGELOG.md"
}

# link NAME [FLAG]: builds data/NAME.c as the manual says to.
link() {
	cc -I"$UPMC_TEST_SOURCE/include" -o "$tmp/$1" "data/$1.c" -L"$lib" -Wl,-rpath,"$lib" ${2:+"$2"} -lupmc
}

the_version_is_that_of_the_changelog() {
	link version
	equal "$("$tmp/version")" "$(release)"
}

# The libraries that a program loads, apart from the loader and the kernel's own.
loaded() {
	ldd "$1" | awk '$2 == "=>" { print $1 }' | sort | xargs
}

counting_loads_the_core_and_libc() {
	for needed in --as-needed --no-as-needed; do
		link open "-Wl,$needed"
		equal "$(loaded "$tmp/open")" 'libc.so.6 libupmc-core.so.1'
	done
}

# ten_copies_load LIBRARY: each takes from the little static thread-local storage that is spare.
ten_copies_load() {
	cc -I"$UPMC_TEST_SOURCE/include" -o "$tmp/copies" data/copies.c
	for copy in 0 1 2 3 4 5 6 7 8 9; do
		cp "$1" "$tmp/copy$copy.so"
	done
	"$tmp/copies" "$tmp"/copy?.so
}

ten_plugins_load() {
	cc -shared -o "$tmp/plugin.so" -Wl,-Bsymbolic,--whole-archive "$lib/libupmc.a" "$lib/libupmc-compat.a" \
		-Wl,--no-whole-archive -lpfm -ljansson -lnl-genl-3 -lnl-3 -lm
	ten_copies_load "$tmp/plugin.so"
}

# A static link sees the hidden names too.
names_are_prefixed() {
	defined . "$lib/libupmc.a" >"$tmp/names"
	grep -x upmc_open "$tmp/names"
	fails grep -v '^upmc_' "$tmp/names"
}

reads_are_functions_too() {
	equal "$(exported "$lib/libupmc-core.so.1" | grep -cxE 'upmc_(read|read_relaxed|cycles_raw)')" 3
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
	link open
	LD_DEBUG=files "$tmp/open" "$1" 2>&1
}

libpfm_waits_for_a_vendor_name() {
	contains "$(opens ticks)" 'no error'
	log=$(opens cycles,r01c2,L1-dcache-loads,task-clock)
	contains "$log" 'file=libupmc-core.so.1'
	lacks "$log" libpfm
	contains "$(opens uops_issued:any)" 'file=libpfm.so.4'
}

# The loader would otherwise run, and be counted, in a program's first measurement. A checkpoint
# does have functions bound, but no region counts that.
measuring_binds_nothing() {
	export UPMC_CHECKPOINTS=off
	link measure -Wl,-z,now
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

check version_script_of_libupmc-core version_script_is_complete libupmc-core core
check version_script_of_libupmc version_script_is_complete libupmc measure
check version_script_of_libupmc-compat version_script_is_complete libupmc-compat compat
check private_exports_are_all_used private_exports_are_all_used
check the_version_is_that_of_the_changelog the_version_is_that_of_the_changelog
check counting_loads_the_core_and_libc counting_loads_the_core_and_libc
check ten_copies_of_the_core_load ten_copies_load "$lib/libupmc-core.so.1"
check ten_plugins_with_all_of_upmc_load ten_plugins_load
check names_are_prefixed names_are_prefixed
check reads_are_functions_too reads_are_functions_too
check counting_needs_no_netlink_json_or_tables counting_needs_little
check libpfm_waits_for_a_vendor_name libpfm_waits_for_a_vendor_name
check measuring_binds_nothing measuring_binds_nothing
check a_broken_libpfm_is_named a_broken_libpfm_is_named
finish
