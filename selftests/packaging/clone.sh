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
	make -C "$tmp/clone" -j"$(nproc)" install PREFIX="$prefix" CFLAGS=-O1
	equal "$(git -C "$tmp/clone" status --porcelain)" ''
	rm -rf "$tmp/clone" "$tmp/upmc.git"
}

works() {
	equal "$("$1" ticks)" 'ticks advanced'
}

c_client() {
	cc -std=c11 -O2 -o "$tmp/c" data/client.c $(pkg-config --cflags --libs upmc)
	works "$tmp/c"
	contains "$(ldd "$tmp/c")" "libupmc.so.1 => $prefix/lib/"
}

cxx_client() {
	c++ -O2 -o "$tmp/cxx" -x c++ data/client.c $(pkg-config --cflags --libs upmc)
	works "$tmp/cxx"
}

cmake_client() {
	env -u PKG_CONFIG_PATH cmake -S data -B "$tmp/cmake" -DCMAKE_PREFIX_PATH="$prefix"
	cmake --build "$tmp/cmake"
	works "$tmp/cmake/client"
	works "$tmp/cmake/found"
	"$tmp/cmake/drop_in"
}

static_client_is_thin() {
	cc -static -O2 -o "$tmp/static" data/client.c $(pkg-config --static --cflags --libs upmc)
	works "$tmp/static"
	equal "$(nm "$tmp/static" | grep -E ' (json|nl|nla|genl|genlmsg)_')" ''
}

tool() {
	contains "$("$prefix/bin/upmc" --version)" "$(pkg-config --modversion upmc)"
}

for name in clone_install_delete c_client cxx_client cmake_client static_client_is_thin tool; do
	check $name $name
done
finish
