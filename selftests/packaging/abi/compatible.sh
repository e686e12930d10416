#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# Today's interface against that of each release, and the check itself against planted breaks.
. "$UPMC_TEST_SUPPORT/tap.sh"

source=$UPMC_TEST_SOURCE
check_abi=$source/tools/packaging/check-abi
released=$UPMC_TEST_BUILD/released # from suite.mk

make -s -C "$source" O="$UPMC_TEST_BUILD" install-user PREFIX="$tmp/today" >/dev/null

# exports FILE...: each as NAME@@NODE.
exports() {
	nm -D --defined-only "$@" | awk '$3 ~ /@@/ && $3 !~ /@UPMC_PRIVATE/ { print $3 }' | sort
}

release_is_served() {
	"$check_abi" "$released/$1" "$tmp/today"
	# A program that needs a later export must be able to say so by its node.
	exports "$released/$1"/lib/*.so.1 >"$tmp/released"
	cut -d@ -f3 "$tmp/released" | sort -u | sed 's/.*/@&$/' >"$tmp/nodes"
	exports "$tmp"/today/lib/*.so.1 | grep -f "$tmp/nodes" | diff "$tmp/released" -
}

# A program of the release, as it was linked then, on today's libraries.
released_binary_runs() {
	mkdir "$tmp/$1"
	cp -R "$released/$1/lib" "$tmp/$1"
	for program in open measure; do
		cc -I"$released/$1/include" -o "$tmp/$1/$program" "data/$program.c" -L"$tmp/$1/lib" -Wl,-rpath,"$tmp/$1/lib" -lupmc
	done
	rm -r "${tmp:?}/$1/lib"
	ln -s ../today/lib "$tmp/$1/lib"
	equal "$("$tmp/$1/open" ticks)" 'no error'
	contains "$("$tmp/$1/open" 'ticks?')" stray
	UPMC_EVENTS=ticks UPMC_OUTPUT=$tmp/$1/regions "$tmp/$1/measure"
	contains "$(upmc report "$tmp/$1/regions")" inner
}

# export_is_missed LIBRARY NAME: in a copy of today's files, the library has it under another name.
export_is_missed() {
	rm -rf "$tmp/lacking"
	cp -R "$tmp/today" "$tmp/lacking"
	LC_ALL=C sed -i --follow-symlinks "s/$2\x00/${2%?}X\x00/g" "$tmp/lacking/lib/$1.so.1"
	fails_saying "$2@" "$check_abi" "$released/$latest" "$tmp/lacking"
}

commits=$(sed 's/#.*//' "$source/tools/packaging/released")
check a_release_is_listed test -n "$commits"
for commit in $commits; do
	check "release_$commit" release_is_served "$commit"
	check "a_binary_of_${commit}_runs" released_binary_runs "$commit"
	latest=$commit
done
check an_export_of_the_core_is_missed export_is_missed libupmc-core upmc_default_events
check an_export_of_libupmc_is_missed export_is_missed libupmc upmc_plan_close

# Builds data/library.c, a stand-in that is quick to build, with today's headers into a prefix.
build_stand_in() {
	prefix=$1
	shift
	mkdir -p "$prefix/lib"
	cc -g -shared -fPIC -I"$prefix/include" -o "$prefix/lib/libupmc.so.1" "$@"
}

mkdir "$tmp/old"
cp -r "$tmp/today/include" data/library.c "$tmp/old"
build_stand_in "$tmp/old" "$tmp/old/library.c"

# changed SED-SCRIPT: checks a copy in which the script has edited the headers and the stand-in.
changed() {
	rm -rf "$tmp/new"
	cp -r "$tmp/old" "$tmp/new"
	find "$tmp/new" -name '*.[ch]' -exec sed -i "$1" {} +
	if diff -rq "$tmp/old" "$tmp/new" >/dev/null; then
		echo 'the script changed nothing'
		exit 1
	fi
	build_stand_in "$tmp/new" "$tmp/new/library.c" || exit
	"$check_abi" "$tmp/old" "$tmp/new"
}

# caught CULPRIT SED-SCRIPT
caught() {
	fails_saying "$1" changed "$2"
}

check today_serves_itself "$check_abi" "$tmp/today" "$tmp/today"
check new_function_passes changed '/^void upmc_close(.*)$/i int upmc_new(void) { return 0; }'
check grown_options_pass changed '/^struct upmc_opts {/,/^}/s/^};/uint64_t more; };/'
check moved_bit_field caught cntr_umasks 's/cntr_umasks : 1, cpu : 1/cpu : 1, cntr_umasks : 1/'
check removed_function caught upmc_close 's/^void upmc_close(/void upmc_shut(/'
check changed_argument caught upmc_close 's/^void upmc_close(struct upmc_set \*set/&, int how/'
check changed_result caught upmc_open 's/^int upmc_open(/long upmc_open(/'
check inserted_option caught 'upmc_opts: flags' '/^struct upmc_opts {/,/^}/s/ size;/ size, new;/'
check grown_fixed_struct caught upmc_times '/^struct upmc_times {/,/^}/s/^};/uint64_t more; };/'
check inline_layout caught 'upmc_abi_page: head' '/^struct upmc_abi_page {/a __u64 first;'
check ioctl_argument caught 'upmc_abi_collect: usec' 's/__aligned_u64 usec;/__u32 usec;/'
check ioctl_number caught UPMC_IOC_START 's/\(UPMC_IOC_START _IO.*\) 0x../\1 0x7f/'
check enumerator caught UPMC_LOSS_TAKEN 's/UPMC_LOSS_TAKEN = 1/UPMC_LOSS_TAKEN = 99/'
check removed_flag caught UPMC_STOPPED '/^#define UPMC_STOPPED/d'
finish
