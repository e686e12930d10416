#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# The statuses and the JSON of PAPI's regions. None of this needs a PMU.
# shellcheck disable=SC2046 # seq prints a list
. "$UPMC_TEST_SUPPORT/tap.sh"
. "$UPMC_TEST_SUPPORT/papi.sh"

export PAPI_EVENTS=ticks

query() {
	jq -c "$1" "$output"/rank_*.json
}

regions() {
	query '[.threads[].regions | to_entries[] | "\(.key):\(.value.name):\(.value.parent_region_id)"] | join(" ")' |
		xargs
}

layout() {
	fresh ./client ba bb rb rb eb bb eb ea
	equal "$(query keys_unsorted)" \
		'["papi_version","cpu_info","max_cpu_rate_mhz","min_cpu_rate_mhz","event_definitions","threads"]'
	equal "$(query .event_definitions)" '{"ticks":{"component":"perf_event","type":"delta"}}'
	equal "$(query '[.. | scalars | type] | unique')" '["string"]'
	equal "$(regions)" '0:a:-1 1:b:0 2:b:0'
	equal "$(query '.threads["0"].regions["0"] | keys_unsorted')" \
		'["name","parent_region_id","cycles","real_time_nsec","ticks"]'
	equal "$(query '[.threads["0"].regions["1"][] | objects | keys_unsorted] | [length, unique]')" \
		'[3,[["region_value","read_1","read_2"]]]'
	json=$(cat "$output"/rank_*.json)
	lacks "$json" unknown
}

many_reads_and_deep_nesting() {
	fresh ./client $(seq -f 'b%g' 300) $(yes r300 | head -n 100) $(seq -f 'e%g' 300 -1 1)
	equal "$(query '.threads["0"].regions["299"] | [.parent_region_id, (.ticks | length)]')" '["298",101]'
	equal "$(query '[.threads["0"].regions["299"].ticks[] | tonumber] | .[1:] + .[:1] == sort')" true
}

mismatch_keeps_everything() {
	fresh ./client ra ea s ba ea bb bc eb ec eb eb s s bd ed
	equal "$statuses" '-14 -14 -7 0 0 0 0 -1 0 0 -1 0 -7 0 0'
	equal "$(regions)" '0:a:-1 1:b:-1 2:c:1 3:d:-1'
	equal "$(echo "$warnings" | grep -c 'an end names another region')" 1
}

unfinished_regions_are_left_out() {
	fresh ./client ba ea bopen bb eb
	equal "$(regions)" '0:a:-1 2:b:1'
	contains "$warnings" '"open" is left out, as it never ended'
}

names_stay_text() {
	for name in 'say "a\b", %s' "$(printf 'tab\t\033[2J\nline')" 'größe ' "$(seq -s x 500)"; do
		fresh ./client "b$name" "e$name" "b$name"
		equal "$(jq -r '.threads[].regions[].name' "$output"/rank_*.json)" "$name"
		lacks "$warnings" "$(printf '\033')"
	done
	name=$(printf 'gr\366\337e')
	fresh ./client "b$name" "e$name"
	equal "$(query '.threads[].regions[].name')" '"gr\\xf6\\xdfe"'
}

lists_as_people_type_them() {
	PAPI_EVENTS=$(printf ' "ticks = Instant ",, TICKS ,no_such_event,PAPI_NOPE=delta,\r')
	fresh ./client ba ea
	equal "$(query '.event_definitions | map_values(.type)')" '{"ticks":"instant"}'
	contains "$warnings" '"TICKS" is dropped: it is in the list twice'
	contains "$warnings" '"no_such_event" is dropped: unknown event'
	contains "$warnings" '"PAPI_NOPE" is dropped: it is no preset'
	equal "$(echo "$warnings" | wc -l)" 3
}

time_alone_without_counters() {
	export UPMC_BACKEND=none
	fresh ./client ba z2000 ra ea s
	equal "$statuses" '0 0 0 0'
	equal "$(query .event_definitions)" '{}'
	equal "$(query '.threads[].regions[].real_time_nsec.read_1 | tonumber >= 2000000')" true
	contains "$warnings" 'regions record time alone'
}

a_dropped_preset_is_given_its_reason() {
	export UPMC_CPUID=GenuineIntel-6-5C-0/cpu
	PAPI_EVENTS=PAPI_L2_TCM,PAPI_TLB_SD,ticks
	fresh ./client ba ea
	contains "$warnings" '"PAPI_L2_TCM" is dropped: upmc has no formula for it on this CPU'
	contains "$warnings" '"PAPI_TLB_SD" is dropped: upmc has no formula'
}

# Each of the first four agrees with a sum for small counts.
only_a_sum_is_a_preset() {
	export UPMC_METRICS="$tmp/metrics"
	PAPI_EVENTS=PAPI_FP_OPS,ticks
	for formula in 'min(ticks, 1000)' 'max(ticks, 2 * ticks - 1000)' 'ticks * ticks / ticks' \
		'ticks + (ticks - 1) * (ticks - 2)' 'ticks + 1' 'ticks / 2' 'ticks - ticks' 'ticks + time' 2; do
		echo "PAPI_FP_OPS = $formula" >"$UPMC_METRICS"
		fresh ./client ba ea
		contains "$warnings" '"PAPI_FP_OPS" is dropped: its formula is not a sum'
	done
	echo 'PAPI_FP_OPS = max(1, 4) * (ticks + 1) / 2 - -ticks - 2' >"$UPMC_METRICS"
	fresh ./client ba ea
	equal "$warnings" ''
	equal "$(values PAPI_FP_OPS)" $((3 * $(values ticks)))
}

report_and_verbose_act_by_being_set() {
	fresh ./client ba ea
	equal "$statuses$warnings" '0 0'
	fresh env PAPI_REPORT= ./client ba ea
	equal "$statuses" "$(printf '0 0\n\nPAPI-HL Output:\n' && cat "$output"/rank_*.json)"
	fresh env PAPI_HL_VERBOSE=0 ./client ba ea
	contains "$statuses" 'PAPI-HL Info: ticks counts '
	contains "$statuses" "PAPI-HL Info: wrote $output/rank_"
}

for name in layout many_reads_and_deep_nesting mismatch_keeps_everything \
	unfinished_regions_are_left_out names_stay_text lists_as_people_type_them \
	a_dropped_preset_is_given_its_reason time_alone_without_counters only_a_sum_is_a_preset \
	report_and_verbose_act_by_being_set; do
	check $name $name
done
finish
