#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# What `make install` puts where, and that `make uninstall` takes it away.
. "$UPMC_TEST_SUPPORT/tap.sh"

root="$tmp/staging area"
prefix=$root/opt/upmc

run() {
	make -s -C "$UPMC_TEST_SOURCE" O="$UPMC_TEST_BUILD" DESTDIR="$root" "$@"
}

left() {
	(cd "$root" && find . ! -type d -o -name '*upmc*' ! -path ./opt/upmc)
}

system_prefix_gets_the_module() {
	run install PREFIX=/usr
	test -f "$root"/usr/src/upmc-*/dkms.conf
	test -f "$root"/usr/src/upmc-*/kmod/Kbuild
	test -f "$root/usr/lib/udev/rules.d/60-upmc.rules"
	fails grep -r -e "$tmp" -e rpath "$root/usr/lib/pkgconfig" "$root/usr/lib/upmc"
	test -f "$root/usr/lib/upmc/papi/lib/libpapi.so"
	prints_nothing find "$root/usr" -name '*papi*' ! -path '*/upmc/papi*' ! -path '*/upmc-compat/*'
	run uninstall PREFIX=/usr
	prints_nothing left
	rm -r "$root"
}

other_prefix_gets_nothing_outside() {
	umask 077
	run install PREFIX=/opt/upmc/
	left >"$tmp/left"
	grep -x ./opt/upmc/bin/upmc "$tmp/left"
	fails grep -v '^./opt/upmc/' "$tmp/left"
	prints_nothing find "$prefix" ! -perm -444
	prints_nothing find "$prefix/include" -mindepth 1 -maxdepth 1 ! -name 'upmc*'
}

failure_puts_back_what_was_there() {
	run install PREFIX=/opt/upmc
	echo older >"$prefix/bin/upmc"
	rm "$prefix/include/upmc.h"
	# The libraries come last, and this stops them.
	rm -r "$prefix/lib/pkgconfig"
	: >"$prefix/lib/pkgconfig"
	before=$(cd "$root" && find . ! -type d | sort | xargs cksum)
	fails run install PREFIX=/opt/upmc
	equal "$(cd "$root" && find . ! -type d | sort | xargs cksum)" "$before"
	rm -r "$root"
}

# Fedora's compiler answers so, and Debian's with ../lib.
usr_follows_the_distribution_to_lib64() {
	# shellcheck disable=SC2016 # the script expands it
	printf '#!/bin/sh\n[ "$1" = -print-multi-os-directory ] && echo ../lib64 || exec %s "$@"\n' \
		"$(command -v cc)" >"$tmp/cc"
	chmod +x "$tmp/cc"
	PATH=$tmp:$PATH run install-user PREFIX=/usr
	test -f "$root/usr/lib64/libupmc.so.1"
	rm -r "$root"
}

headers() {
	(cd "$prefix/include" && find . -name '*.h' ! -path '*/arch/*' ! -name 'f*papi.h' ! -name scope.h | cut -c 3-)
}

# each_header_compiles COMPILER FLAG...: on its own.
each_header_compiles() {
	mkdir -p "$tmp/units"
	for header in $(headers); do
		printf '#include <%s>\ntypedef int not_empty;\n' "$header" \
			>"$tmp/units/$(echo "$header" | tr / -).c"
	done
	"$@" -Wall -Wextra -Wpedantic -Werror -fsyntax-only -I"$prefix/include" \
		-I"$prefix/include/upmc-compat" "$tmp"/units/*.c
}

# Those named in a header without kernel-doc are what its inline code and macros are made of.
documented_functions_have_pages() {
	export MANPATH="$prefix/share/man"
	names=$(cd "$prefix/include" && sed -n 's/^ \* \(upmc_[a-z_]*\)() - .*/\1/p' upmc.h upmc/*.h)
	contains "$names" upmc_open
	for name in $names; do
		grep -q "[ *]$name(" "$MANPATH/man3/$name.3"
	done
	contains "$(man 3 upmc_open)" 'int upmc_open(struct upmc_set **set'
	prints_nothing groff -man -ww -z "$MANPATH"/man*/*
}

commands() {
	upmc --help | sed -n 's/^  \([a-z][a-z-]*\)  .*/\1/p'
}

tool_page_is_complete() {
	page=$(MANWIDTH=1000 LC_ALL=C man -l "$prefix/share/man/man1/upmc.1")
	contains "$(commands)" info
	for command in $(commands); do
		contains "$page" "upmc $command"
		for option in $(upmc "$command" --help | grep -o -- '--[a-z][a-z-]*'); do
			contains "$page" "$option"
		done
	done
}

# completes LINE WORD: the word is offered at the end of the line.
completes() {
	offers=$(COMP_LINE=$1 bash -c '
		. /usr/share/bash-completion/bash_completion
		. "$0"
		COMP_POINT=${#COMP_LINE}
		read -ra COMP_WORDS <<<"$COMP_LINE"
		COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
		_upmc
		echo " ${COMPREPLY[*]} "' "$prefix/share/bash-completion/completions/upmc")
	contains "$offers" " $2 "
}

uninstall_leaves_nothing() {
	run uninstall PREFIX=/opt/upmc
	prints_nothing left
}

check system_prefix_gets_the_module system_prefix_gets_the_module
check failure_puts_back_what_was_there failure_puts_back_what_was_there
check usr_follows_the_distribution_to_lib64 usr_follows_the_distribution_to_lib64
check other_prefix_gets_nothing_outside other_prefix_gets_nothing_outside
for compiler in cc aarch64-linux-gnu-gcc arm-linux-gnueabihf-gcc riscv64-linux-gnu-gcc; do
	check "headers_as_c11_with_$compiler" each_header_compiles $compiler -std=c11
done
check headers_as_c++11 each_header_compiles c++ -x c++ -std=c++11
check documented_functions_have_pages documented_functions_have_pages
check tool_page_is_complete tool_page_is_complete
check completes_commands completes 'upmc in' info
check completes_options completes 'upmc info --j' --json
check completes_events completes 'upmc collect -e cycles,tic' cycles,ticks
check uninstall_leaves_nothing uninstall_leaves_nothing
finish
