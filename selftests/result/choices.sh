#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# What "upmc report" shows, and what first: --metric, --filter, --sort, and results from a guest.
. "$UPMC_TEST_SUPPORT/tap.sh"

cd "$tmp" || exit

jq -n '["time", "cycles", "instructions"] as $names |
	def benchmark($name; $counts): {name: $name, batch: 1,
		metrics: [range(3) | {name: $names[.], overhead: 0, counts: [$counts[.]]}]};
	def region($name; $total; $self): {thread: 0, name: $name, calls: 1, total: $total, self: $self, min: $total, max: $total};
	{format: "upmc-result", version: 1, conditions: {events: "cycles,instructions"},
	benchmarks: [benchmark("slow"; [30, 60, 30]), benchmark("quick"; [10, 20, 40])],
	threads: [{tid: 1, name: "t", metrics: $names}],
	regions: [region("solve"; [60, 600, 900]; [10, 100, 100]),
		region("read"; [30, 300, 200]; [30, 300, 200]) + {parent: 0},
		region("step"; [20, 200, 600]; [20, 200, 600]) + {parent: 0, in_coroutine: 1},
		region("idle"; [40, 400, 100]; [40, 400, 100])],
	counters: [{name: "steps", value: 7}, {name: "bytes", value: 8}],
	timers: [{name: "wall", starts: 1, cpu_ns: 11, elapsed_ns: 22, lap_cpu_ns: 11, lap_elapsed_ns: 22}]}' >all.json
jq '.conditions.emulator = "QEMU"' all.json >guest.json

squeezed() {
	upmc report "$@" | tr -s ' '
}

# rows FILTER ARGUMENT...
rows() {
	filter=$1
	shift
	upmc report --json "$@" | jq -r "[.rows[] | $filter] | join(\" \")"
}

# The table of benchmarks, up to its first figures.
medians() {
	squeezed "$@" | sed -n '/^BENCHMARK PER/,/^$/p' | sed -E '1d; s/( [0-9][0-9.]*).*/\1/' | xargs
}

metrics_of_benchmarks() {
	equal "$(medians -m instructions all.json)" 'slow instructions 30 quick instructions 40'
	equal "$(medians -m ' Instructions, time' -m ipc --filter slow all.json)" 'slow instructions 30 time (ns) 30 IPC 0.50'
	equal "$(medians -m ipc all.json)" 'slow IPC 0.50 quick IPC 2.00'
	contains "$(squeezed -m instructions -B slow all.json)" 'quick instructions 40 40 - - 40 - 1.33x 1 x 1'
	contains "$(squeezed -m instructions --bars all.json)" 'MEDIAN instructions'
}

metrics_of_records() {
	equal "$(rows '"\(.name):\(.metric)"' -m ipc,instructions --filter 'slow|idle' all.json)" \
		'slow:instructions slow:IPC idle:instructions idle:IPC'
	equal "$(rows '"\(.name):\(.total)"' -m cpu-time,steps all.json)" 'steps:7 wall:11'
}

metrics_of_regions_and_timers() {
	contains "$(squeezed -m instructions,time all.json)" 'REGION CALLS instructions time SELF instructions MIN MAX SHARE NOTES
solve 1 900 60 ns 100 900 900 90.0%'
	equal "$(squeezed -m cpu-time all.json)" 'all.json

TIMER STARTS CPU LAP CPU
wall 1 11 ns 11 ns'
	contains "$(squeezed -m time --filter wall all.json)" 'TIMER STARTS ELAPSED LAP ELAPSED
wall 1 22 ns 22 ns'
}

a_flaw_outlasts_the_choice() {
	jq '.benchmarks[0] |= (.flaw = "was killed" | .metrics |= .[:1])' all.json >flawed.json
	squeezed -m cycles flawed.json | grep '^slow (not whole) time .* it was killed$'
	jq '.benchmarks[0].flaw = "was killed"' all.json >flawed.json
	squeezed -m cycles flawed.json | grep '^slow (not whole) cycles .* it was killed$'
}

names_and_paths_are_filtered() {
	equal "$(rows '.path // .name' -m time,steps --filter 'step|^q' all.json)" 'quick solve/step steps'
	equal "$(rows .path -m time --filter ^solve all.json)" 'solve solve/read solve/step'
	for format in --markdown --html --csv; do
		page=$(upmc report "$format" --filter 'step|^q' all.json)
		contains "$page" quick
		lacks "$page" slow
	done
}

a_region_keeps_its_place_and_share() {
	upmc report --filter '/step$' all.json >table
	equal "$(sed -En '/^REGION/,$ s/^( *[a-z]+) .* ([0-9.]+%).*/\1 \2/p' table)" 'solve 60.0%
  step 20.0%'
	equal "$(rows .share_percent -m cycles --filter '/step$' all.json)" 20
}

a_file_with_nothing_left_is_left_out() {
	jq 'del(.benchmarks)' all.json >regions.json
	jq '{format, version, benchmarks}' all.json >benchmarks.json
	equal "$(upmc report --filter quick benchmarks.json regions.json | grep json)" benchmarks.json
	equal "$(upmc report --filter idle benchmarks.json regions.json | grep json)" regions.json
}

names_that_match_nothing() {
	for format in --bars --csv --json --markdown --html --folded; do
		fails_saying 'no name matches "absent"' upmc report "$format" --filter absent all.json
		fails_saying 'cannot show "cyc": all.json has time and the events cycles,instructions' \
			upmc report "$format" -m time,cyc all.json
	done
	fails_saying 'cannot show "branch-miss%"' upmc report -m branch-miss% all.json
	fails_saying 'nothing that matches "wall" has it' upmc report -m cycles --filter wall all.json
	fails_saying 'no region matches "quick"' upmc report --folded --filter quick all.json
	fails_saying 'cannot fold "ipc"' upmc report --folded -m ipc all.json
	fails_saying 'not a regular expression' upmc report --filter '(' all.json
	fails_saying 'given twice' upmc report --filter a --filter b all.json
	fails_saying '--metric needs the name' upmc report -m , all.json
}

sorting_by_a_metric() {
	equal "$(rows .name -m cycles --sort cycles all.json)" 'slow quick solve read step idle'
	equal "$(rows .name -m cycles --sort ipc all.json)" 'quick slow solve step read idle'
	fails_saying 'cannot sort by "cache-miss%"' upmc report --sort cache-miss% all.json
}

real_counts_come_first() {
	equal "$(medians --filter slow all.json)" 'slow time (ns) 30 cycles 60 instructions 30 IPC 0.50'
	equal "$(medians --filter slow guest.json)" 'slow instructions 30 time (ns) 30 cycles 60'
	squeezed guest.json | grep '^slow instructions .* 1 x 1$'
	contains "$(squeezed --bars guest.json)" 'MEDIAN instructions'
	equal "$(upmc report --csv - <guest.json)" "$(upmc report --csv - <all.json)"
}

regions_of_a_guest_are_about_real_counts() {
	contains "$(squeezed all.json)" 'REGION CALLS time cycles instructions IPC SELF cycles '
	contains "$(squeezed guest.json)" 'REGION CALLS instructions time cycles SELF instructions '
	contains "$(squeezed --sort cycles guest.json)" ' SELF cycles '
	equal "$(upmc report --folded --filter idle all.json)" 'idle 400'
	equal "$(upmc report --folded --filter idle guest.json)" 'idle 100'
}

what_was_asked_of_a_guest_is_shown() {
	equal "$(medians --filter slow -m cycles,instructions,ipc guest.json)" 'slow cycles 60 instructions 30 IPC 0.50'
	contains "$(medians --sort ipc guest.json)" 'IPC 2.00'
	jq '.formulas.cpi = "cycles / instructions"' guest.json >formula.json
	contains "$(medians formula.json)" 'cpi 2.00'
}

# heading EVENT EVENT
heading() {
	sed "s|\"cycles\"|\"$1\"|; s|\"instructions\"|\"$2\"|" guest.json | upmc report - | grep QEMU
}

the_heading_names_what_is_real() {
	equal "$(heading cycles instructions)" 'emulated, so only the counts of instructions are real: QEMU'
	contains "$(heading branches instructions:uk)" 'counts of branches and instructions:uk are real'
	contains "$(heading page-faults cpu/inst_retired,name=a/)" 'of page-faults and cpu/inst_retired,name=a/ are'
	equal "$(heading branch-misses perf_count_sw_task_clock)" 'emulated, so these times and events are artificial: QEMU'
}

calls_in_coroutines_are_the_last_column() {
	equal "$(upmc report --csv -m time --filter solve/ all.json | sed 's/.*,//' | xargs)" 'in_coroutine 0 1'
	equal "$(rows .in_coroutine -m time --filter solve/ all.json)" '0 1'
}

for name in metrics_of_benchmarks metrics_of_records a_flaw_outlasts_the_choice names_and_paths_are_filtered \
	a_region_keeps_its_place_and_share a_file_with_nothing_left_is_left_out names_that_match_nothing \
	sorting_by_a_metric real_counts_come_first what_was_asked_of_a_guest_is_shown \
	metrics_of_regions_and_timers regions_of_a_guest_are_about_real_counts \
	the_heading_names_what_is_real calls_in_coroutines_are_the_last_column; do
	check $name $name
done
finish
