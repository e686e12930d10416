#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# Who may use whom in the source. The objects' symbols also show calls through public headers.
. "$UPMC_TEST_SUPPORT/tap.sh"

layers='base text arch events set netlink metrics result region bench compat'
cd "$UPMC_TEST_SOURCE" || exit

# Prints "USER USED" for each two files of lib/ of which one includes or calls the other.
uses() {
	grep -ro '^#include "[a-z]*/[^"]*' lib | sed 's|^lib/||; s|:#include "| |'
	for file in lib/*/*.c; do
		nm -g "$UPMC_TEST_BUILD/obj/${file%.c}.o" | sed "s|^|${file#lib/} |"
	done | awk '$2 == "U" { wanted[$1 " " $3] } NF == 4 { home[$4] = $1 }
		END { for (w in wanted) if (split(w, part) && part[2] in home) print part[1], home[part[2]] }'
}

uses >"$tmp/uses"

folders_use_only_earlier_ones() {
	equal "$(cd lib && dirname -- */*.c | sort -u)" "$(echo "$layers" | tr ' ' '\n' | sort)"
	grep -x 'set/set.c events/list.c' "$tmp/uses"
	equal "$(awk -F'[/ ]' -v order=" $layers " 'index(order, " " $1 " ") < index(order, " " $3 " ")' \
		"$tmp/uses")" ''
}

no_circle_in() {
	grep "^$1/.* $1/" "$tmp/uses" >"$tmp/within"
	tsort "$tmp/within"
}

includes() {
	grep -rho '^#include "[^"]*' "$1" | cut -d'"' -f2 | sort -u
}

# includes_only_shared WHO FOLDER
includes_only_shared() {
	for header in $(includes "$2"); do
		case $header in *..*) ;; *) [ ! -f "$2/$header" ] || continue ;; esac
		grep "^$header .*$1" lib/shared || equal "$header" 'a header of lib/shared'
	done
}

drivers_see_one_header() {
	for driver in kmod/*/; do
		for header in $(includes "$driver"); do
			case $header in
			*..*) equal "$header" 'no path' ;;
			driver.h | topology.h) ;;
			*) test -f "$driver$header" || equal "$header" "a header of $driver" ;;
			esac
		done
	done
}

architectures_are_tested_in_one_place() {
	equal "$(grep -rlE '__(x86_64|i386|aarch64|arm|ARM_ARCH)|UPMC_PROTOCOL_(X86|ARM)' lib tools/upmc | sort | xargs)" \
		'lib/core/arch/arch.h lib/core/arch/arm.h lib/core/arch/x86.h'
}

check folders_use_only_earlier_ones folders_use_only_earlier_ones
for folder in metrics result region bench; do
	check "no_circle_in_$folder" no_circle_in $folder
done
check the_tool_includes_only_what_is_shared includes_only_shared tool tools/upmc
check the_drop_ins_include_only_what_is_shared includes_only_shared compat lib/compat
check drivers_see_one_header drivers_see_one_header
check architectures_are_tested_in_one_place architectures_are_tested_in_one_place
finish
