#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# A program moves to the installed drop-in by taking its flags from pkg-config.
# shellcheck disable=SC2046 # pkg-config prints a list
. "$UPMC_TEST_SUPPORT/tap.sh"
. "$UPMC_TEST_SUPPORT/papi.sh"

prefix=$tmp/prefix
export PKG_CONFIG_PATH="$prefix/lib/pkgconfig" PAPI_EVENTS=ticks

install_to_prefix() {
	make -s -C "$UPMC_TEST_SOURCE" O="$UPMC_TEST_BUILD" install PREFIX="$prefix"
}

# client COMPILER FLAG...
client() {
	"$@" -Wall -Wextra -Werror -o "$tmp/all" data/all.c $(pkg-config --cflags --libs upmc-compat)
	fresh "$tmp/all"
	equal "$statuses" 'CTR:[8 statuses]'
	equal "$(values name)" 'until exit'
	libraries=$(ldd "$tmp/all")
	lacks "$libraries" libpapi
}

fortran_client() {
	printf '%s\n' "include 'f90papi.h'" "call PAPIf_hl_region_begin('f', i)" \
		"call PAPIf_hl_region_end('f ', i)" 'if (i /= PAPI_OK) stop 1' end >"$tmp/f.f90"
	for spelling in -funderscoring -fno-underscoring; do
		gfortran "$spelling" -o "$tmp/f" "$tmp/f.f90" $(pkg-config --cflags --libs upmc-compat)
		fresh "$tmp/f"
		equal "$(values name)" f
	done
}

real_papi_is_not_shadowed() {
	echo '#include <papi.h>' | cc -E -dM $(pkg-config --cflags upmc) - | grep -q PAPI_MULTIPLEX_DEFAULT
}

# constants FILE: each as NAME=NUMBER.
constants() {
	sed -En 's/.*(define|::) +(PAPI_[A-Z0-9_]+)[ =(]+(-?[0-9]+).*/\2=\3/p' "$1" | sort
}

constants_are_papis() {
	constants "$prefix/include/upmc-compat/fpapi.h" >"$tmp/ours"
	equal "$(wc -l <"$tmp/ours")" 213
	constants "$prefix/include/upmc-compat/f90papi.h" | diff "$tmp/ours" -
	only_ours=$(constants /usr/include/fpapi.h | comm -23 "$tmp/ours" -)
	equal "$only_ours" ''
}

real_prim_type_is_preferred() {
	mkdir -p "$tmp/real/sphinxbase"
	echo 'typedef long int32; typedef float float64;' >"$tmp/real/sphinxbase/prim_type.h"
	printf '%s\n' '#include <sphinxbase/profile.h>' '_Static_assert(sizeof(float64) == 4, "");' |
		cc -fsyntax-only -x c $(pkg-config --cflags upmc-compat) -I"$tmp/real" -
}

check install_to_prefix install_to_prefix
check c_client client cc -std=c11
check c++_client client c++ -x c++
for name in fortran_client real_papi_is_not_shadowed constants_are_papis real_prim_type_is_preferred; do
	check $name $name
done
finish
