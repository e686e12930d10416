#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# What tools/vm-run builds from sources, or takes as a program.
# shellcheck disable=SC2016 # the guest or the linker expands it
. "$UPMC_TEST_SUPPORT/tap.sh"
. "$UPMC_TEST_SOURCE/selftests/project/data/project.sh"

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

a_crash_is_named() {
	echo 'int main(void) { return *(volatile int *)0; }' >crash.cc
	ends_with 139 SRC=crash.cc
	equal "$(cat "$tmp/err")" 'The program died of SIGSEGV (Segmentation fault).'
}

# Busybox has a gzip too.
packages_give_their_programs() {
	ends_with 0 PACKAGES='python3 gzip' CMD='python3 -c "import json, zlib; print(json.dumps([zlib.crc32(b\"a\")]))"; gzip --version'
	contains "$(cat "$tmp/out")" '[3904355907]'
	contains "$(cat "$tmp/out")" 'Free Software Foundation'
}

# equal_runs_count_alike GUEST COMPILER
equal_runs_count_alike() {
	printf '%s\n' '#include <stdio.h>' 'int main(void) { int i; return !printf("%p %p\n", (void *)&i, (void *)stdout); }' >where.txt
	"$2" -x c -o where where.txt
	ends_with 0 GUEST="$1" FILES=where CMD='upmc stat -r 30 -e instructions -o runs.json ./where' OUT=alike
	equal "$(sort -u "$tmp/out" | wc -l)" 1
	equal "$(jq '.benchmarks[0].metrics[1].counts | [length, (unique | length)]' -c alike/runs.json)" '[30,1]'
}

slow_steps_show_progress() {
	said=$(XDG_CACHE_HOME=$tmp/cache bash -ec '. upmc/tools/vm/cache.bash; slow() { sleep 22; }; cached entry slow; cached entry slow' 2>&1 >/dev/null)
	equal "$(echo "$said" | wc -l)" 2
	contains "$said" 's so far'
}

bad_input() {
	is_refused "there is no file 'absent.c'" SRC='main.cc absent.c'
	is_refused "cannot take 'CFLAG=-O3'" SRC=answer.c CFLAG=-O3
	is_refused ANSWER SRC=answer.c
	is_refused "cannot fetch 'no-such-package'" CMD=true PACKAGES=no-such-package
}

for name in sources_flags_and_bytes program_with_its_own_library papi_is_the_drop_in \
	what_is_left_running_does_not_hang a_crash_is_named packages_give_their_programs slow_steps_show_progress bad_input; do
	check $name $name
done
check equal_runs_count_alike_on_arm64 equal_runs_count_alike arm64 aarch64-linux-gnu-gcc
check equal_runs_count_alike_on_intel equal_runs_count_alike intel x86_64-linux-gnu-gcc
finish
