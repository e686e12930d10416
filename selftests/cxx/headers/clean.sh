#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# The public headers and their macros are clean as C++, and regions can be compiled away.
. "$UPMC_TEST_SUPPORT/tap.sh"

source=$UPMC_TEST_SOURCE
flags="-Wall -Wextra -Werror -I$source/include"

# compiles COMPILER FLAG...
# shellcheck disable=SC2086 # a list of flags
compiles() {
	(cd "$source/include" && find . -name '*.h*' ! -path '*/arch/*' ! -name 'f*papi.h' ! -name scope.h) |
		sed 's/.*/#include "&"/' >"$tmp/all.cc"
	cat "$source/selftests/cxx/helpers/objects.cc" >>"$tmp/all.cc"
	"$@" $flags -I"$source/include/compat" -fsyntax-only "$tmp/all.cc"
}

# shellcheck disable=SC2086
without_exceptions() {
	c++ $flags -fno-exceptions -fsyntax-only "$source/Documentation/examples/compress.cc"
}

# needs_no_library COMPILER FLAG...
# shellcheck disable=SC2086
needs_no_library() {
	"$@" $flags -DUPMC_NO_REGIONS -o "$tmp/regions" data/regions.c
	"$tmp/regions"
}

# assembles COMPILER FLAG...: in each dialect that the compiler has, with and without optimising.
# shellcheck disable=SC2086
assembles() {
	machine=$("$1" -dumpmachine)
	case $machine in
	x86_64*) dialects='-masm=att -masm=intel' ;;
	*) dialects=-g0 ;;
	esac
	for dialect in $dialects; do
		for level in -O0 -O2; do
			"$@" $flags $dialect $level -c -o "$tmp/calls.o" "$source/selftests/cxx/helpers/inline_calls.c"
		done
	done
}

for compiler in gcc clang; do
	check "inline_calls_assemble_with_$compiler" assembles $compiler
	check "inline_calls_assemble_with_${compiler}_as_c++" assembles $compiler -x c++
done
for compiler in g++ clang++; do
	for standard in 11 20; do
		check "${compiler}_as_c++$standard" compiles $compiler -std=c++$standard
	done
	check "no_regions_with_$compiler" needs_no_library $compiler -x c++
done
check without_exceptions without_exceptions
check no_regions_with_gcc needs_no_library gcc -O0
check no_regions_with_clang needs_no_library clang -O2
finish
