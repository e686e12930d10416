#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# The commands of getting-started.md. Those that install with sudo are left to packaging/debian.
# shellcheck disable=SC2016 # they are patterns, and commands for another shell
. "$UPMC_TEST_SUPPORT/tap.sh"
. "$UPMC_TEST_SOURCE/selftests/project/data/project.sh"

page=$UPMC_TEST_SOURCE/Documentation/getting-started.md

# commands FROM TO: those between two headings, each followed by one that prints its status.
commands() {
	sed -n "/^## $1/,/^## $2/ s/^[$] //p" "$page" | grep -v -e '^sudo ' -e '^make deb' | sed 'a echo "status $?"'
}

from_no_pmu_to_a_real_core() {
	export XDG_CACHE_HOME="${XDG_CACHE_HOME:-$HOME/.cache}" HOME="$tmp"
	sed -n '/^```c$/,/^```$/{/```/!p}' "$page" >"$tmp/primes.c"
	{
		commands 1 2
		echo 'cp ~/primes.c .'
		commands 2 5
	} >script
	(cd "$UPMC_TEST_SOURCE" && sh "$OLDPWD/script") >said
	cat said
	equal "$(sed -n 's/^status //p' said | xargs)" '0 0 0 0 0 0 1 0 0 0 0 1'
	grep '^primes  *is_prime ' said
	equal "$(grep -c '^FAIL: ' said)" 2
	equal "$(grep -o '^crc32[^ ]*' said)" "$(grep -o 'crc32-[^ ]*' "$UPMC_TEST_SOURCE/README.md")"
}

a_machine_with_a_pmu() {
	ends_with 0 CMD="$(commands 5 Where)"
	equal "$(sed -n 's/^status //p' "$tmp/out" | xargs)" '0 0'
	contains "$(cat "$tmp/out")" "$(grep '^Nothing is in the way' "$page")"
	contains "$(cat "$tmp/out")" "$(grep '^PASSED' "$page")"
}

check from_no_pmu_to_a_real_core from_no_pmu_to_a_real_core
check a_machine_with_a_pmu a_machine_with_a_pmu
finish
