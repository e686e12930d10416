#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# A project's own Makefile and CMake link for a guest, with what tools/vm-env prints.
# shellcheck disable=SC2016 # make expands it
. "$UPMC_TEST_SUPPORT/tap.sh"
. "$UPMC_TEST_SOURCE/selftests/project/data/project.sh"

cp upmc/Documentation/examples/compress.cc upmc/Documentation/examples/count.c .
printf '%s\n' 'CXXFLAGS = -O1 $(shell pkg-config --cflags upmc zlib)' 'compress: LDLIBS = $(shell pkg-config --libs upmc zlib)' \
	'count: LDLIBS = -lupmc' >Makefile
cat >CMakeLists.txt <<'EOT'
cmake_minimum_required(VERSION 3.13)
project(compress CXX)
find_package(PkgConfig REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(UPMC REQUIRED IMPORTED_TARGET upmc)
add_executable(compress compress.cc)
target_link_libraries(compress PkgConfig::UPMC ZLIB::ZLIB)
EOT

use_toolchain() {
	export GUEST="$1"
	upmc/tools/vm-env PACKAGES=zlib1g-dev >"$1.env"
	# shellcheck source=/dev/null
	. "./$1.env"
}

compresses() {
	ends_with 0 PROGRAM="$1" ARGS='--samples 1 --filter compress-1'
	contains "$(cat "$tmp/out")" 'back end: module'
}

with_make() {
	use_toolchain "$1"
	make -B compress count
	compresses compress
	ends_with 0 PROGRAM=count
	contains "$(cat "$tmp/out")" 'instructions (module)'
}

# The file alone is enough, as for a preset or an editor.
with_cmake() {
	file=$(use_toolchain "$1" && echo "$CMAKE_TOOLCHAIN_FILE")
	cmake -B "$1" -DCMAKE_TOOLCHAIN_FILE="$file" -DCMAKE_CXX_FLAGS=-O1 .
	cmake --build "$1"
	export GUEST="$1"
	compresses "$1/compress"
}

with_the_flags_alone() {
	use_toolchain arm64
	# shellcheck disable=SC2086 # a list
	"$GUEST_TRIPLET-gcc" $GUEST_FLAGS -o flags count.c -lupmc
	ends_with 0 PROGRAM=flags
}

upmc_is_not_built_again() {
	ends_with 0 CMD=true
	touch before
	use_toolchain arm64
	prints_nothing find upmc/build/arm64/lib/ -name 'libupmc-core.so.1' -newer before
}

bad_input() {
	fails_saying "There is no guest 'mips'" upmc/tools/vm-env GUEST=mips
	fails_saying "cannot take 'SRC=a.c'" upmc/tools/vm-env SRC=a.c
}

for guest in arm64 intel; do
	check "make_for_$guest" with_make $guest
	check "cmake_for_$guest" with_cmake $guest
done
check with_the_flags_alone with_the_flags_alone
check upmc_is_not_built_again upmc_is_not_built_again
check bad_input bad_input
finish
