#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# A scope that is left without its end is right or marked, and later regions are unharmed. That
# rests on where a compiler puts variables, so both compilers build the programs, at two levels.
. "$UPMC_TEST_SUPPORT/tap.sh"

export UPMC_EVENTS=page-faults UPMC_OUTPUT="$tmp/results"
library=$(dirname "$(command -v upmc)")/../lib

# build SOURCE COMPILER FLAG...
build() {
	source=$1
	shift
	"$@" -Wall -Wextra -Wvla -Werror -pthread -I"$UPMC_TEST_SOURCE/include" -o "$tmp/program" "data/$source" \
		-L"$library" -Wl,-rpath,"$library" -lupmc
}

# gives HOW REGION...: each is PATH:CALLS:HUNDREDS, with uN for unfinished calls and cN for those in coroutines.
gives() {
	rm -rf "$UPMC_OUTPUT"
	"$tmp/program" "$1"
	shift
	equal "$(cat "$UPMC_OUTPUT"/* | jq -s '[.[].threads[].errors] | add')" 0
	equal "$(jq -r '.regions as $all | def path: (if .parent then ($all[.parent] | path) + "/" else "" end) + .name;
		$all[] | "\(path):\(.calls):\(.total[1] / 100 | floor)" +
			(if .unfinished then ":u\(.unfinished)" else "" end) +
			(if .in_coroutine then ":c\(.in_coroutine)" else "" end)' "$UPMC_OUTPUT"/* | LC_ALL=C sort | xargs)" "$*"
}

jumps() {
	build jump.c "$@"
	gives often after:1:1 parse:1000:0:u334
	gives then_deeper after:1:1 parse:1:0:u1
	gives into_plain_calls after:1:1 parse:1:0:u1 request/parse:1:0:u1 request:1:0
	gives not_at_all down/same/down/same/plain:1:0 down/same/down/same:1:0 down/same/down:1:0 \
		down/same/plain:1:0 down/same:1:0 down:1:0
	gives by_fork after:1:1 after:1:1 plain/scope:1:0 plain:1:0
	gives by_switching_stacks all/after:1:1 all/fibre:1:1:u1:c1 all:1:2
	if [ "$1" = gcc ]; then
		gives within_a_function after:1:1 parse:1:0:u1
		return
	fi
	# With clang this jump may go unseen until the exit, but its call is still marked.
	rm -r "$UPMC_OUTPUT"
	"$tmp/program" within_a_function
	jq -e '.regions[0] | .name == "parse" and .unfinished == 1' "$UPMC_OUTPUT"/*
}

coroutines() {
	build suspend.cc "$@" -std=c++20
	gives alone a:1:6:c1
	gives nested a/b:1:1:c1 a:1:2:c1 after:1:1
	gives many a:300:300:u300:c300 after:1:1
	gives moved a:1:1:u1:c1 after:1:1
	gives objects static/heap/wrapped/after:1:1 static/heap/wrapped:1:1 static/heap:1:1 static:1:1
}

a_coroutine_is_noted_and_never_passes_the_gate() {
	build suspend.cc g++ -std=c++20
	gives alone a:1:6:c1
	contains "$(upmc report "$UPMC_OUTPUT")" 'in a coroutine'
	exits 3 upmc diff -m page-faults --fail-above 50% "$UPMC_OUTPUT" "$UPMC_OUTPUT" >"$tmp/said" 2>&1
	contains "$(cat "$tmp/said")" 'was in a coroutine'
}

# All of the program is in the library, even main().
a_librarys_static_variable_is_no_coroutine() {
	build suspend.cc g++ -std=c++20 -shared -fPIC
	mv "$tmp/program" "$tmp/libsuspend.so"
	g++ -o "$tmp/program" "$tmp/libsuspend.so"
	gives objects static/heap/wrapped/after:1:1 static/heap/wrapped:1:1 static/heap:1:1 static:1:1
}

# The sanitizer's own page faults are not known.
a_variable_on_a_sanitizers_stack_is_no_coroutine() {
	build suspend.cc g++ -std=c++20 -fsanitize=address
	rm -rf "$UPMC_OUTPUT"
	ASAN_OPTIONS=detect_stack_use_after_return=1:detect_leaks=0 "$tmp/program" objects
	jq -e '.regions | length == 4 and .[3].parent == 2 and all(.in_coroutine or .unfinished | not)' "$UPMC_OUTPUT"/*
}

for level in -O0 -O2; do
	check "jumps_with_gcc$level" jumps gcc $level
	check "jumps_with_clang$level" jumps clang $level
	check "coroutines_with_g++$level" coroutines g++ $level
	check "coroutines_with_clang++$level" coroutines clang++ $level
done
for name in a_coroutine_is_noted_and_never_passes_the_gate a_librarys_static_variable_is_no_coroutine \
	a_variable_on_a_sanitizers_stack_is_no_coroutine; do
	check $name $name
done
finish
