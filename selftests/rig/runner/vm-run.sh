#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# `make vm-run` gives back the program's output and verdict, and nothing else.
. "$UPMC_TEST_SUPPORT/tap.sh"

# As in `make test`: another setting would have the module built again, and then back.
export WERROR=1

run() {
	make -s -C "$UPMC_TEST_SOURCE" LOGS="$tmp/logs" "$@" >"$tmp/out" 2>"$tmp/err"
}

mkdir "$tmp/my sources"
source="$tmp/my sources/echo it's.c"
cat >"$source" <<'EOT'
#include <stdio.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	fputs("to stderr\n", stderr);
	for (int i = 1; i < argc; i++)
		printf("%s[%s]", i > 1 ? "\n" : "", argv[i]);
	return argc == 1 || access("/dev/upmc", R_OK);
}
EOT

output_is_the_programs() {
	run vm-run GUEST=ARM64 SRC="$source" ARGS="one 'two \$words'"
	printf "[one]\n[two \$words]" | cmp - "$tmp/out"
	contains "$(cat "$tmp/err")" 'to stderr'
}

failing_program() {
	fails run vm-run SRC="$source"
	contains "$(cat "$tmp/err")" 'to stderr'
}

kernel_warning() {
	fails run vm-sh SUITE=rig/faults CMD='insmod fault.ko'
	contains "$(cat "$tmp/err")" 'a planted warning'
}

kernel_panic() {
	fails run vm-sh CMD='echo c >/proc/sysrq-trigger'
	contains "$(cat "$tmp/err")" 'The guest crashed'
}

unknown_guest() {
	fails run vm-run SRC="$source" GUEST=mips
	contains "$(cat "$tmp/err")" "There is no guest 'mips'. Choose from: amd arm64"
}

for name in output_is_the_programs failing_program kernel_warning kernel_panic unknown_guest; do
	check $name $name
done
finish
