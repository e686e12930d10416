#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# The manual's examples in Python and Rust. Each counts a function that fills 64 MiB.
. "$UPMC_TEST_SUPPORT/tap.sh"

if [ "$UPMC_TEST_GUEST" = host ]; then
	export LD_LIBRARY_PATH="$UPMC_TEST_BUILD/lib"
	python=/usr/bin/python3 pages=$((67108864 / $(getconf PAGESIZE)))
else
	export LD_LIBRARY_PATH="$PWD/python/lib"
	python=python/bin/python3 pages=16384
fi

# between LEAST VALUE MOST
between() {
	echo "expected $2 to be from $1 to $3"
	[ "$1" -le "$2" ] && [ "$2" -le "$3" ]
}

# The first word of each line that COMMAND prints.
counts() {
	"$@" >"$tmp/out"
	cut -d ' ' -f 1 "$tmp/out" | xargs
}

# Where all memory gets huge pages, there may be as few faults as those.
counts_page_faults() {
	least=$pages
	! grep -F '[always]' /sys/kernel/mm/transparent_hugepage/enabled || least=1
	# shellcheck disable=SC2046 # a list
	set -- $(counts "$@" page-faults,ticks)
	equal $# 2
	between "$least" "$1" $((pages + 50))
}

# The C library fills 64 bytes in four or five instructions, and here each takes a cycle.
counts_instructions() {
	export UPMC_BACKEND=module
	# shellcheck disable=SC2046 # a list
	set -- $(counts "$@")
	between 4000000 "$2" 5400000
	between $(($2 - 100)) "$1" $(($2 + 100))
}

passes_the_error_on() {
	fails_saying 'the nearest name is' "$@" cycels
}

for test in counts_page_faults passes_the_error_on counts_instructions; do
	[ "$test:$UPMC_TEST_GUEST" != counts_instructions:host ] || continue
	check "python_$test" $test "$python" count.py
	check "rust_$test" $test ./count
done
finish
