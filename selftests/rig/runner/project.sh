#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# A user's own project in a guest, and the manual's recipe for CI.
# shellcheck disable=SC2016 # the guest or the linker expands it
. "$UPMC_TEST_SUPPORT/tap.sh"

# As in `make test`: another setting would have the module built again, and then back.
export WERROR=1

export LOGS="$tmp/logs"
mkdir "$tmp/my project"
cd "$tmp/my project" || exit
ln -s "$UPMC_TEST_SOURCE" upmc

# ends_with STATUS VARIABLE=VALUE...
ends_with() {
	expected=$1 status=0
	shift
	upmc/tools/vm-run "$@" >"$tmp/out" 2>"$tmp/err" || status=$?
	equal "$status" "$expected" || { cat "$tmp/err" && false; }
}

mkdir include data
echo 'int answer(void);' >include/answer.h
echo 'int answer(void) { return ANSWER; }' >answer.c
python3 -c 'import sys; sys.stdout.buffer.write(bytes(range(256)) * 40 + b"@@upmc end 0\n\\n")' >data/bytes
cat >main.cc <<'EOT'
#include <fstream>
#include <iostream>
extern "C" {
#include <answer.h>
}
int main()
{
	std::cout << std::ifstream("data/bytes").rdbuf();
	std::cerr << std::ifstream("data/bytes").rdbuf();
	std::ofstream(NAME) << std::ifstream("data/bytes").rdbuf();
	return answer();
}
EOT

sources_flags_and_bytes() {
	ends_with 42 SRC='main.cc *.c' CPPFLAGS=-Iinclude CFLAGS=-DANSWER=42 CXXFLAGS="'-DNAME=\"a copy\"'" \
		FILES=data OUT=back
	cmp data/bytes "$tmp/out"
	cmp data/bytes "$tmp/err"
	cmp data/bytes 'back/a copy'
	equal "$(find back -type f)" 'back/a copy'
}

program_with_its_own_library() {
	mkdir -p build/lib
	aarch64-linux-gnu-gcc -shared -fPIC -DANSWER=7 -o build/lib/libanswer.so answer.c
	aarch64-linux-gnu-g++ -Iinclude -DNAME='"copy"' -o build/main main.cc -Lbuild/lib -lanswer -Wl,-rpath,'$ORIGIN/lib'
	ends_with 7 PROGRAM=build/main FILES=data
	cmp data/bytes "$tmp/out"
	rm build/lib/libanswer.so
	ends_with 125 PROGRAM=build/main
	contains "$(cat "$tmp/err")" 'main needs libanswer.so'
	ends_with 125 PROGRAM=build/main GUEST=armhf
	contains "$(cat "$tmp/err")" 'is built for AArch64'
}

# The guest's libraries include a real PAPI.
papi_is_the_drop_in() {
	cp -r upmc/selftests/compat/host/data/projects papi
	cp -P upmc papi
	cd papi
	ends_with 0 SRC=main.c PKG=upmc-compat LDLIBS=-lpapi
	equal "$(cat "$tmp/out")" "upmc's library, upmc's header"
	make -s -C upmc cross GUEST=arm64
	make -s by_folder CC=aarch64-linux-gnu-gcc PAPI_DIR="$UPMC_TEST_SOURCE/build/arm64/lib/upmc/papi"
	ends_with 0 PROGRAM=by_folder
	equal "$(cat "$tmp/out")" "upmc's library, upmc's header"
}

what_is_left_running_does_not_hang() {
	ends_with 137 TIMEOUT=120 UPMC_EVENTS="it's" CMD='sh -c "kill -STOP \$\$" & echo "$UPMC_EVENTS"; sleep 1; kill -9 $$'
	equal "$(cat "$tmp/out")" "it's"
}

bad_input() {
	ends_with 125 SRC='main.cc absent.c'
	contains "$(cat "$tmp/err")" "there is no file 'absent.c'"
	ends_with 125 SRC=answer.c CFLAG=-O3
	contains "$(cat "$tmp/err")" "cannot take 'CFLAG=-O3'"
	ends_with 125 SRC=answer.c
	contains "$(cat "$tmp/err")" ANSWER
}

# recipe GUEST SED-SCRIPT STATUS
recipe() {
	rm -rf old new results
	mkdir old new
	cp upmc/Documentation/examples/compress.cc old
	sed "$2" old/compress.cc >new/compress.cc
	status=0
	GUEST=$1 sh -c "$(sed -n '/^```sh/,/^```$/{/```/!p}' upmc/Documentation/ci.md)" || status=$?
	equal "$status" "$3"
	contains "$(upmc report results/new)" QEMU
}

for name in sources_flags_and_bytes program_with_its_own_library papi_is_the_drop_in \
	what_is_left_running_does_not_hang bad_input; do
	check $name $name
done
check an_unchanged_build_passes_the_recipe recipe arm64 '' 0
for guest in arm64 intel; do
	check "a_regression_fails_the_recipe_on_$guest" recipe $guest 's/= 20000/= 20600/' 1
done
finish
