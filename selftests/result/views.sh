#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# The report's summaries and shares, and its formats for pages, pull requests and flame graphs.
. "$UPMC_TEST_SUPPORT/tap.sh"

stored=$PWD/data/formats/1.json
export UPMC_EVENTS=ticks PYTHONUTF8=1

squeezed() {
	upmc report "$@" | tr -s ' '
}

# rows FILTER ARGUMENT...
rows() {
	filter=$1
	shift
	upmc report --json "$@" | jq -c "[.rows[] | $filter]"
}

# sweeps FACTOR: two implementations at two sizes
sweeps() {
	jq -n "{format: \"upmc-result\", version: 1, benchmarks: [[\"a\", 1], [\"b\", 3]] | map(. as [\$name, \$cost] |
		(8, 64) | {name: \"\\(\$name)/\\(.)\", size: ., batch: 1,
		metrics: [{name: \"time\", overhead: 0, counts: [. * \$cost * $1]}]})}"
}

baseline() {
	sweeps 1000 >"$tmp/sweeps.json"
	equal "$(rows '[.size, .relative]' -B a "$tmp/sweeps.json")" '[[8,1],[64,1],[8,3],[64,3]]'
	equal "$(rows .relative -B a/8 "$tmp/sweeps.json")" '[1,8,3,24]'
	contains "$(squeezed -B a "$tmp/sweeps.json")" 'b/64 time (us) 192.0 192.0 - - 192.0 - 3.00x'
	fails_saying 'no benchmark is named "c"' upmc report -B c "$tmp/sweeps.json"
}

summary() {
	mkdir "$tmp/runs"
	for factor in 1 2 9; do
		sweeps "$factor" >"$tmp/runs/$factor.json"
	done
	squeezed "$tmp/runs" | grep '^a/8 time (ns) 16 8 .* 3 runs$'
	equal "$(squeezed --per-thread "$tmp/runs" | grep -c '^a/8')" 3
	equal "$(rows 'select(.name == "a/8") | [.median, .max, .samples]' --summary "$tmp/runs")" '[[16,72,3]]'
	equal "$(rows 'select(.name == "a/8") | .median' "$tmp/runs")" '[8,16,72]'
}

points_line_up() {
	upmc report "$stored" >"$tmp/table"
	awk '/ time \(ns\) / { time = index($0, "806 ") }
		/ IPC / && time { aligned = index($0, "1.00") == time + 2; exit }
		END { exit !aligned }' "$tmp/table"
}

the_tail_shows() {
	jq '.benchmarks = [{name: "a", batch: 1, metrics: [{name: "time", overhead: 0, counts: [(range(1998) | 10), 2000, 2000, 2000]}]}]' \
		"$stored" >"$tmp/tail.json"
	equal "$(rows 'select(.name == "a") | [.p99, (.p999 | round)]' "$tmp/tail.json")" '[[10,2000]]'
	contains "$(LC_ALL=C upmc report --bars "$tmp/tail.json")" '10 ns  |#                  .|  2000 ns'
}

# rank NUMBER TOTAL...: a thread for each total
rank() {
	number=$1
	shift
	jq -n --arg rank "$number" '{format: "upmc-result", version: 1, conditions: {rank: $rank},
		threads: $ARGS.positional | map({tid: 1, name: "t", metrics: ["time"]}),
		regions: $ARGS.positional | to_entries | map(.key as $thread | ([.value], [10]) |
			{thread: $thread, name: (if . == [10] then "rest" else "work" end), calls: 1, total: ., self: ., min: ., max: .})}' \
		--jsonargs "$@" >"$tmp/ranks/$number.json"
}

balance() {
	mkdir "$tmp/ranks"
	rank 0 20 20
	rank 1 40 80
	equal "$(rows '[.share_percent, .imbalance_percent, .rank_imbalance_percent]' "$tmp/ranks")" '[[80,100,50],[20,0,0]]'
	contains "$(squeezed "$tmp/ranks")" '80.0% 100.0% 50.0%'
	report=$(upmc report "$tmp/ranks")
	lacks "$report" 'adds up'
}

runs_are_told() {
	export UPMC_OUTPUT="$tmp/again"
	for ranks in '0 1 2' '0 1'; do
		for number in $ranks; do
			PMI_RANK=$number helpers/script visit step fork visit child exit
		done
		sleep 0.5
	done
	contains "$(upmc report "$UPMC_OUTPUT")" 'This adds up 2 runs; --latest'
	calls='select(.metric == "time") | [.name, .calls]'
	equal "$(rows "$calls" "$UPMC_OUTPUT" | jq -c sort)" '[["child",5],["step",5]]'
	equal "$(rows "$calls" --latest "$UPMC_OUTPUT" | jq -c sort)" '[["child",2],["step",2]]'
}

paths_are_distinct() {
	UPMC_OUTPUT=$tmp/slash helpers/script visit I/O begin I visit O end I visit 'a;b'
	equal "$(rows 'select(.metric == "time") | .path' "$tmp/slash")" '["I\\/O","I","I/O","a;b"]'
	equal "$(upmc report --folded "$tmp/slash" | sed 's/ [0-9]*$//' | xargs -d '\n')" 'I/O I I;O a\x3bb'
	equal "$(upmc report --folded "$stored" | xargs)" 'solve 19341 solve;step 12872 idle 146'
	sweeps 1 | fails_saying 'holds no regions' upmc report --folded -
}

# Both parsers must give each name back as it is, and find no element that we did not write.
names_stay_text() {
	cat >"$tmp/names" <<-'EOT'
		<script>alert(1)</script>
		"><img src=x onerror=1>
		a|b `c` ``d
		[link](http://example.com) www.example.com
		*bold* _it_ ~~x~~ &amp; @name #1 :smile:
		- item
	EOT
	jq --rawfile names "$tmp/names" '($names | rtrimstr("\n") | split("\n")) as $all |
		.benchmarks = [.benchmarks[0] as $b | $all[] | (., . + "/1") | $b + {name: .}] |
		.regions = [.regions[0] as $r | $all[] | $r + {name: .}] | .labels = {($all[0]): $all[3]}' "$stored" >"$tmp/odd.json"
	for command in "report $tmp/odd.json" "diff $tmp/odd.json $tmp/odd.json"; do
		# shellcheck disable=SC2086 # its words
		upmc $command --html | python3 data/texts.py >"$tmp/html"
		# shellcheck disable=SC2086
		upmc $command --markdown | cmark-gfm --unsafe -e table -e autolink -e strikethrough | python3 data/texts.py >"$tmp/markdown"
		for format in html markdown; do
			equal "$(grep -xFf "$tmp/names" "$tmp/$format" | sort -u)" "$(sort "$tmp/names")"
			grep -x '<td>' "$tmp/$format" >/dev/null
		done
		fails grep -x '<script>' "$tmp/markdown"
		grep -x '<circle>' "$tmp/html" >/dev/null
	done
}

# Other programs write the members in any order, and with any spacing.
any_order() {
	original=$(upmc report --csv - <"$stored")
	equal "$(jq -S . "$stored" | upmc report --csv -)" "$original"
	jq -S '.version = 2 | .regions = [1]' "$stored" | fails_saying 'newer format 2' upmc report -
}

# A file's records cross the ends of the reader's buffer at every offset, and it has no limit.
large_files() {
	jq -c '.threads[0].metrics = ["time"] | .threads |= .[:1] | .regions = [range(20000) |
		{thread: 0, name: "größe \(.)", calls: ., total: [.], self: [.], min: [0], max: [1]}]' "$stored" >"$tmp/many.json"
	equal "$(rows 'select(.kind == "region") | .calls' "$tmp/many.json" | jq add)" 199990000
	{ printf '{' && head -c 1025M /dev/zero | tr '\0' ' ' && tail -c +2 "$stored"; } | upmc report - | grep spin/4
}

for name in baseline summary points_line_up the_tail_shows balance runs_are_told paths_are_distinct \
	names_stay_text any_order large_files; do
	check $name $name
done
finish
