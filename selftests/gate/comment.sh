#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# "upmc diff" over several machines, and as a comment on a pull request.
. "$UPMC_TEST_SUPPORT/tap.sh"
. "$UPMC_TEST_SOURCE/selftests/gate/data/expect.sh"
. "$UPMC_TEST_SOURCE/selftests/gate/data/chosen.sh"

cd "$tmp" || exit

for side in old new; do
	benchmarks $side/arm.json arm '{a: 1000, b: 500}'
done
benchmarks old/x86.json x86 '{a: 2000, b: 700}'
benchmarks new/x86.json x86 '{a: 2060, b: 630}'

each_machine_is_held_against_itself() {
	expect 1 'x86 a 2000 2060 +3.00%' diff old new -f instructions=1%
	contains "$out" 'arm a 1000 1000 +0.00% +0.00% to +0.00% 1/1 unchanged'
	expect 0 PASS diff old old -f instructions=0%
	equal "$(upmc diff --json old new -m instructions | jq -c '[.rows[] | [.machine, .difference]]')" \
		'[["arm",0],["arm",0],["x86",60],["x86",-70]]'
}

two_cpus_of_one_architecture() {
	for side in first second; do
		benchmarks "$side/1.json" x86 '{a: 10}'
		benchmarks "$side/2.json" x86 '{a: 20}' '.conditions.cpu = "two"'
	done
	expect 0 'x86 (two) a 20 20' diff first second -f instructions=0%
}

a_machine_may_have_its_own_folder() {
	for side in old new; do
		for machine in arm x86; do
			mkdir -p "nested/$side/$machine"
			cp "$side/$machine.json" "nested/$side/$machine/run.json"
		done
	done
	equal "$(upmc diff nested/old nested/new -m instructions)" "$(upmc diff old new -m instructions)"
	mkdir nested/new/riscv empty
	expect 2 'nested/new/riscv has no .json file' diff nested/old nested/new
	expect 2 'empty has no .json file' diff old empty
}

a_missing_machine_never_passes() {
	expect 3 'old/arm.json holds nothing from x86' diff old old/arm.json -f instructions=1%
	expect 3 'old/arm.json holds nothing from x86' diff old/arm.json old -f instructions=1%
}

the_verdict_comes_first_and_then_what_changed() {
	exits 1 upmc diff --markdown old new -f instructions=1%
	equal "$(grep -v -e '^$' -e '^|-' -e '^| MACHINE' out)" '### FAIL: instructions rose by more than 1% in 1 of 4 benchmarks
| x86 | a | 2000 | 2060 | +60 | +3.00% | regression |
| x86 | b | 700 | 630 | -70 | -10.00% | better |
<details><summary>No change was found in 2</summary>
| arm | a | 1000 | 1000 | 0 | +0.00% | unchanged |
| arm | b | 500 | 500 | 0 | +0.00% | unchanged |
</details>
Threshold: instructions may rise by 1%
Measured on: arm, x86'
	equal "$(cmark-gfm --unsafe -e table out | grep -c '<table>')" 2
}

noise_and_warnings_are_in_the_comment() {
	benchmarks noisy.json arm '{a: 1000, b: 500}' '.benchmarks[0].metrics[1].counts = [900, 1000, 1100] | .conditions.kernel = "6.12"'
	exits 0 upmc diff --markdown old/arm.json noisy.json -m instructions
	contains "$(cat out)" '| -10.00% to +10.00% | 1/1 | within noise |'
	contains "$(cat out)" 'warning: kernel changed from unknown to 6.12'
}

a_large_suite_fits_in_a_comment() {
	names='[range(3000) | {key: ("x" * 200 + tostring), value: 1000}] | from_entries'
	benchmarks many.json arm "($names)"
	benchmarks more.json arm "($names)" '.benchmarks[1500:][].metrics[1].counts = [900, 900, 900] |
		.benchmarks[2999].metrics[1].counts = [1020, 1020, 1020]'
	exits 1 upmc diff --markdown many.json more.json -f instructions=1% >/dev/null
	test "$(wc -c <out)" -lt 65536
	grep -F 'x2999 | 1000 | 1020 | +20 | +2.00% | regression' out
	equal "$(awk '/^[|] x/ { n++ } /^There is no room/ { n += $7 } END { print n }' out)" 3000
}

for name in each_machine_is_held_against_itself two_cpus_of_one_architecture a_machine_may_have_its_own_folder \
	a_missing_machine_never_passes the_verdict_comes_first_and_then_what_changed noise_and_warnings_are_in_the_comment \
	a_large_suite_fits_in_a_comment; do
	check $name $name
done
finish
