#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# Where a benchmark program's results go, and what is left of them if it dies.
. "$UPMC_TEST_SUPPORT/tap.sh"

program=$PWD/helpers/dies
cd "$tmp" || exit

count() {
	jq '.benchmarks | length' "$@"
}

# keeps HOW NUMBER
keeps() {
	HOW=$1 "$program" -o "$1.json" >table || true
	equal "$(count "$1.json")" "$2"
	equal "$(grep -c 'time (ns)' table)" "$2"
	upmc report "$1.json"
}

appends_to_an_open_file() {
	echo earlier | tee log >log3
	"$program" -o /dev/stdout >>log 2>table
	"$program" -o /dev/fd/3 3>>log3
	for file in log log3; do
		equal "$(head -n 1 "$file")" earlier
		equal "$(sed 1d "$file" | count)" 3
	done
	grep third table
}

a_dash_is_standard_output() {
	"$program" -o - >stdout.json 2>table
	equal "$(count stdout.json)" 3
	grep third table
	fails test -e ./-
	equal "$(HOW='exit' "$program" -o - | count)" 2
}

a_dangling_link_stays() {
	mkdir folder
	ln -s folder/target link
	"$program" -o link
	test -L link
	equal "$(count folder/target)" 3
}

into_table() {
	"$@" >table
}

a_long_name_works_or_fails_first() {
	"$program" -o "$(printf '%0255d' 0)"
	fails_saying 'File name too long' into_table "$program" -o "$(printf '%0256d' 0)"
	test ! -s table
}

a_decimal_sign_of_two_bytes() {
	localedef -i ps_AF -f UTF-8 "$tmp/ps_AF.UTF-8"
	# The C library leaks its copy of LOCPATH.
	export ASAN_OPTIONS="${ASAN_OPTIONS:-}:detect_leaks=0"
	LOCPATH=$tmp LC_ALL=ps_AF.UTF-8 "$program" -o pashto.json
	equal "$(count pashto.json)" 3
}

check exit keeps exit 2
check kill keeps kill 2
check a_child_writes_nothing keeps fork 3
for name in appends_to_an_open_file a_dash_is_standard_output a_dangling_link_stays \
	a_long_name_works_or_fails_first a_decimal_sign_of_two_bytes; do
	check $name $name
done
finish
