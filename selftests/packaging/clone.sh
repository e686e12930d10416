#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# A clone that is installed to a prefix, and then deleted, still serves its clients.
# shellcheck disable=SC2046 # pkg-config prints a list
. "$UPMC_TEST_SUPPORT/tap.sh"

prefix=$tmp/prefix
export PKG_CONFIG_PATH="$prefix/lib/pkgconfig"

# The repository is made from the working tree, so that changes are tested before their commit.
clone_install_delete() {
	git init -q --bare "$tmp/upmc.git"
	git --git-dir="$tmp/upmc.git" -C "$UPMC_TEST_SOURCE" --work-tree=. add -A
	git --git-dir="$tmp/upmc.git" -C "$UPMC_TEST_SOURCE" --work-tree=. \
		-c user.name=test -c user.email=test@localhost -c commit.gpgsign=false commit -qnm tree
	git clone -q "file://$tmp/upmc.git" "$tmp/clone"
	# The product needs nothing of the tests.
	rm -r "$tmp/clone/selftests"
	make -C "$tmp/clone" -j"$JOBS" install PREFIX="$prefix" CFLAGS=-O1
	git -C "$tmp/clone" checkout -q selftests
	changes=$(git -C "$tmp/clone" status --porcelain)
	equal "$changes" ''
	rm -rf "$tmp/clone" "$tmp/upmc.git"
}

works() {
	equal "$("$1" ticks)" 'ticks advanced'
}

is_thin() {
	libraries=$(ldd "$1")
	contains "$libraries" "libupmc-core.so.1 => $prefix/lib/"
	lacks "$libraries" libupmc.so
}

has_regions() {
	rm -rf "$tmp/results"
	UPMC_EVENTS=ticks UPMC_OUTPUT=$tmp/results "$1"
	contains "$("$prefix/bin/upmc" report "$tmp/results")" REGION
}

c_client() {
	cc -std=c11 -O2 -o "$tmp/c" data/client.c $(pkg-config --cflags --libs upmc)
	works "$tmp/c"
	is_thin "$tmp/c"
}

core_client() {
	cc -O2 -o "$tmp/core" data/client.c $(pkg-config --cflags --libs upmc-core)
	works "$tmp/core"
	is_thin "$tmp/core"
	cc -static -O2 -o "$tmp/core" data/client.c $(pkg-config --static --cflags --libs upmc-core)
	works "$tmp/core"
}

regions_client() {
	for how in '' --static; do
		# shellcheck disable=SC2086 # it may be no word
		cc $how -O2 -o "$tmp/regions" "$UPMC_TEST_SOURCE/Documentation/examples/regions.c" \
			$(pkg-config $how --cflags --libs upmc)
		has_regions "$tmp/regions"
	done
}

cxx_client() {
	c++ -O2 -o "$tmp/cxx" -x c++ data/client.c $(pkg-config --cflags --libs upmc)
	works "$tmp/cxx"
}

cmake_client() {
	env -u PKG_CONFIG_PATH cmake -S data -B "$tmp/cmake" -DCMAKE_PREFIX_PATH="$prefix" \
		-DEXAMPLES="$UPMC_TEST_SOURCE/Documentation/examples"
	cmake --build "$tmp/cmake"
	works "$tmp/cmake/client"
	for program in found core; do
		works "$tmp/cmake/$program"
		is_thin "$tmp/cmake/$program"
	done
	has_regions "$tmp/cmake/regions"
	"$tmp/cmake/drop_in"
}

static_client_is_thin() {
	cc -static -O2 -o "$tmp/static" data/client.c $(pkg-config --static --cflags --libs upmc)
	works "$tmp/static"
	nm "$tmp/static" >"$tmp/symbols"
	fails grep -E ' (json|nl|nla|genl|genlmsg)_' "$tmp/symbols"
}

tool() {
	contains "$("$prefix/bin/upmc" --version)" "$(pkg-config --modversion upmc)"
}

for name in clone_install_delete c_client core_client regions_client cxx_client cmake_client static_client_is_thin tool; do
	check $name $name
done
finish
