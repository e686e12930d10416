#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# Projects that look for PAPI find the installed drop-in when they are given its path, and this
# machine's real PAPI when they are not.
. "$UPMC_TEST_SUPPORT/tap.sh"

prefix=$tmp/prefix
ours="upmc's library, upmc's header"
theirs="PAPI's library, PAPI's header"
unset MAKEFLAGS MAKELEVEL

# As under /usr/local, every search path has the installation's own folders.
export PKG_CONFIG_PATH="$prefix/lib/pkgconfig" CMAKE_PREFIX_PATH="$prefix"
export CPATH="$prefix/include" LIBRARY_PATH="$prefix/lib"

install_to_prefix() {
	make -s -C "$UPMC_TEST_SOURCE" O="$UPMC_TEST_BUILD" install PREFIX="$prefix"
	cp -r data/projects "$tmp/project"
	cd "$tmp/project"
	autoconf
}

# Each of these builds a fresh copy of the project, and runs its program.
by_make() {
	make -s "$@" >&2
	"./$1"
}

by_cmake() {
	cmake -B build "$@" >&2
	cmake --build build >&2
	build/client
}

by_configure() {
	./configure "$@" >&2
	make -s -f configured.mk >&2
	./client
}

# gives ANSWER BUILD...
gives() (
	answer=$1
	shift
	cd "$(mktemp -dp "$tmp")"
	cp -r "$tmp/project/." .
	"$@" >said
	equal "$(cat said)" "$answer"
)

every_way_gives() {
	for target in plain by_pkg_config by_folder static; do
		gives "$1" by_make "$target"
	done
	gives "$1" by_cmake
	gives "$1" by_configure
}

the_manuals_line_moves_every_project() {
	line=$(grep -m 1 '^    ' "$UPMC_TEST_SOURCE/Documentation/migrating.md")
	eval "$line"
	every_way_gives "$ours"
}

a_path_is_enough() {
	root=$(pkg-config --variable=papi_root upmc-compat)
	PKG_CONFIG_PATH=$root/lib/pkgconfig gives "$ours" by_make by_pkg_config
	gives "$ours" by_make by_folder PAPI_DIR="$root"
	gives "$ours" by_make static PAPI_DIR="$root"
	gives "$ours" by_cmake -DPAPI_DIR="$root"
	gives "$ours" by_cmake -DPAPI_ROOT="$root" -DNAMES=libpapi.a
	gives "$ours" by_configure --with-papi="$root"
}

a_program_that_was_built_with_papi_keeps_it() {
	cd "$(mktemp -dp "$tmp")"
	cc -o old "$tmp/project/main.c" -lpapi
	# shellcheck source=/dev/null
	. "$(pkg-config --variable=papi_root upmc-compat)/env.sh"
	equal "$(./old)" "$theirs"
}

# constants FLAG...: the names and values of the integer constants that upmc's papi.h has.
constants() {
	echo '#include <papi.h>' | cc -E -dM -I"$prefix/lib/upmc/papi/include" - |
		sed -n 's/^#define \(PAPI_[A-Z0-9_]*\) .*/\1/p' | sort >"$tmp/names"
	sed -n 's/^\t\(PAPI_[A-Z_0-9]*\)\( = [0-9]*\)\?,\?$/\1/p' "$prefix"/lib/upmc/papi/include/papi*.h >>"$tmp/names"
	{
		printf '%s\n' '#include <papi.h>' '#include <stdio.h>' 'int main(void) {'
		sed 's/.*/printf("& %lld\\n", (long long)(&));/' "$tmp/names"
		echo '}'
	} | cc "$@" -o "$tmp/constants" -x c -
	"$tmp/constants"
}

constants_are_papis() {
	constants >"$tmp/theirs"
	constants -I"$prefix/lib/upmc/papi/include" | diff "$tmp/theirs" -
	grep '^PAPI_NTV_ENUM_UMASKS ' "$tmp/theirs"
	[ "$(wc -l <"$tmp/theirs")" -gt 250 ]
}

check install_to_prefix install_to_prefix
check real_papi_is_not_shadowed every_way_gives "$theirs"
for name in the_manuals_line_moves_every_project a_path_is_enough \
	a_program_that_was_built_with_papi_keeps_it constants_are_papis; do
	check $name $name
done
finish
