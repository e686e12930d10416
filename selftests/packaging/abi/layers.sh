#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# Who may use whom in the source. The objects' symbols also show calls through public headers.
. "$UPMC_TEST_SUPPORT/tap.sh"

layers='core/base core/arch core/events core/set
	measure/text measure/netlink measure/metrics measure/result measure/region measure/bench compat'
cd "$UPMC_TEST_SOURCE" || exit

# Prints "USER USED" for each two files of lib/ of which one includes or calls the other.
uses() {
	grep -ro '^#include "[^"]*' lib | sed 's|:#include "| |' | while read -r user header; do
		for library in core measure compat; do
			[ ! -f "lib/$library/$header" ] || echo "${user#lib/} $library/$header"
		done
	done
	find lib -name '*.c' | while read -r file; do
		nm -g "$UPMC_TEST_BUILD/obj/${file%.c}.o" | sed "s|^|${file#lib/} |"
	done | awk '$2 == "U" { wanted[$1 " " $3] } NF == 4 { home[$4] = $1 }
		END { for (w in wanted) if (split(w, part) && part[2] in home) print part[1], home[part[2]] }'
}

uses >"$tmp/uses"

# Replaces each file by the layer that it is in.
layer_of() {
	sed -E 's#((core|measure)/[a-z]+|compat)/[^ ]*#\1#g'
}

folders_use_only_earlier_ones() {
	# shellcheck disable=SC2086 # a list
	printf '%s\n' $layers >"$tmp/order"
	equal "$(cd lib && find -- * -name '*.c' | layer_of | sort -u)" "$(sort "$tmp/order")"
	grep -x 'core/set/set.c core/events/list.c' "$tmp/uses"
	layer_of <"$tmp/uses" >"$tmp/between"
	awk 'NR == FNR { rank[$1] = NR; next } rank[$1] < rank[$2] { print; wrong = 1 } END { exit wrong }' \
		"$tmp/order" "$tmp/between"
}

no_circle_in() {
	grep "^$1/.* $1/" "$tmp/uses" >"$tmp/within"
	tsort "$tmp/within" >/dev/null
}

includes() {
	grep -rho '^#include "[^"]*' "$1" | cut -d'"' -f2 | sort -u
}

# includes_only FOLDER PATTERN: besides its own headers.
includes_only() {
	headers=$(includes "$1")
	test -n "$headers"
	for header in $headers; do
		lacks "$header" ..
		[ -f "$1/$header" ] || echo "$header" | grep -qxE "$2" || equal "$header" "a header like $2"
	done
}

# A call needs no header, so the tool's objects are held against what the libraries export.
the_tool_calls_only_what_is_public() {
	cd "$UPMC_TEST_BUILD"
	{
		nm -D --defined-only lib/libupmc-core.so.1 lib/libupmc.so.1 | grep -v @UPMC_PRIVATE
		find obj/lib/measure/text obj/tools/upmc -name '*.o' -exec nm -g --defined-only {} +
	} | awk '{ sub(/@.*/, "", $3); print $3 }' | sort -u >"$tmp/allowed"
	find obj/tools/upmc -name '*.o' -exec nm -u {} + | awk '$2 ~ /^upmc_/ { print $2 }' | sort -u >"$tmp/called"
	grep -x upmc_open "$tmp/called"
	prints_nothing comm -23 "$tmp/called" "$tmp/allowed"
}

drivers_see_one_header() {
	for driver in kmod/*/; do
		includes_only "$driver" 'driver.h|topology.h'
	done
}

# `make vm-sh SUITE=...`, the help and the linter name the tests, and fetch takes Linux's harness.
the_product_uses_no_test() {
	equal "$(grep -rl selftests tools | sort | xargs)" \
		'tools/build/commands.mk tools/build/help.txt tools/build/lint tools/vm/fetch'
}

architectures_are_tested_in_one_place() {
	equal "$(grep -rlE '__(x86_64|i386|aarch64|arm|ARM_ARCH|riscv)|UPMC_PROTOCOL_(X86|ARM|RISCV)' lib tools/upmc | sort | xargs)" \
		'lib/core/arch/arch.h lib/core/arch/arm.h lib/core/arch/x86.h tools/upmc/asm/isa.c'
}

check folders_use_only_earlier_ones folders_use_only_earlier_ones
for folder in $layers; do
	check "no_circle_in_${folder#*/}" no_circle_in "$folder"
done
check the_tool_includes_only_what_is_shared includes_only tools/upmc 'text/.*'
check the_tool_calls_only_what_is_public the_tool_calls_only_what_is_public
check the_drop_ins_include_only_what_is_shared includes_only lib/compat '(base|arch|text)/.*|metrics/linear.h|result/(path|program|rank).h'
check the_product_uses_no_test the_product_uses_no_test
check drivers_see_one_header drivers_see_one_header
check architectures_are_tested_in_one_place architectures_are_tested_in_one_place
finish
