#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# However a program is linked, its results name its build.
. "$UPMC_TEST_SUPPORT/tap.sh"

lib=$UPMC_TEST_BUILD/lib
id=0123456789abcdef00ff

# gives ID EXPECTED FLAG...
gives() {
	given=$1 expected=$2
	shift 2
	cc -I"$UPMC_TEST_SOURCE/include" -fPIE -o "$tmp/build" data/build.c -Wl,--build-id="$given" -L"$lib" "$@"
	equal "$(LD_LIBRARY_PATH=$lib "$tmp/build")" "$expected"
}

check position_independent gives 0x$id $id -pie -lupmc
check at_a_fixed_address gives 0x$id $id -no-pie -lupmc
check static gives 0x$id $id -static -lupmc -lpfm -ljansson -lm
check static_and_position_independent gives 0x$id $id -static-pie -lupmc -lpfm -ljansson -lm
check without_one gives none none -lupmc
finish
