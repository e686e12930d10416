# SPDX-License-Identifier: MIT OR GPL-2.0-only
# shellcheck shell=sh disable=SC2016
# Result files with chosen counts. A filter of jq may change each.

# write_result FILE ARCHITECTURE PROGRAM [FILTER]
write_result() {
	mkdir -p "$(dirname "$1")"
	jq -n --arg architecture "$2" '{format: "upmc-result", version: 1,
		conditions: {architecture: $architecture, cpu: "one", program: "bench", run: "a"}} |'"$3 | ${4:-.}" >"$1"
}

# benchmarks FILE ARCHITECTURE '{NAME: INSTRUCTIONS}' [FILTER]
benchmarks() {
	write_result "$1" "$2" ".benchmarks = [$3"' | to_entries[] | {name: .key, batch: 1, metrics: [
		{name: "time", overhead: 0, counts: [7, 7, 7]},
		{name: "instructions", overhead: 0, counts: [.value, .value, .value]}]}]' "${4:-}"
}

# profile FILE TOP CALLS '{FUNCTION: INSTRUCTIONS-PER-CALL}' [FILTER]
profile() {
	write_result "$1" arm "($4) as \$functions | $3 as \$calls | \"$2\" as \$top |"'
		def region($name; $n): {thread: 0, name: $name, calls: $calls, min: [$n, $n], max: [$n, $n]} |
			.total = [$n * $calls, $n * $calls] | .self = .total;
		.conditions.period = "100" | if $calls > 1 then .conditions.per_call = "true" else . end |
		.threads = [{tid: 0, name: "bench", metrics: ["time", "instructions"], errors: 0}] |
		.regions = [(region($top; [$functions[]] | add) | .self = [0, 0]),
			($functions | to_entries[] | region(.key; .value) | .parent = 0)]' "${5:-}"
}
