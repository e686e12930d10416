#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# What PAPI's regions count, with the module.
# shellcheck disable=SC2046 # values prints a list
. "$UPMC_TEST_SUPPORT/tap.sh"
. "$UPMC_TEST_SUPPORT/papi.sh"

if [ -n "${UPMC_TEST_SANITIZED:-}" ]; then
	skip counts "they would include the sanitizer's instructions"
	finish
fi

export PAPI_EVENTS=PAPI_TOT_INS

counts_are_exact() {
	fresh helpers/client ba ea ba w1000 ea ba w3000 ea
	set -- $(values PAPI_TOT_INS)
	adds_little "$1" 0
	adds_little "$2" 1000
	equal $(($3 - $2)) 500000
	equal "$warnings" ''
}

reads_count_from_the_begin() {
	fresh helpers/client bx w9000 ex ba w1000 ra w1000 ra w1000 ra w1000 ea
	set -- $(values read_1) $(values read_3) $(values region_value)
	adds_little "$3" 1000
	within 750000 "$6" 753000
	within 1000000 "$9" 1004000
}

# An instruction takes a nanosecond, and sleep counts as time but not as instructions.
clocks_are_read() {
	fresh helpers/client ba w4000 z20000 ea
	within 21000000 "$(values real_time_nsec)" 26000000
	within 1000000 "$(values PAPI_TOT_INS)" 1001000
	within 1300000 "$(values cycles)" 26000000
}

instant_is_the_total_so_far() {
	PAPI_EVENTS='PAPI_TOT_INS=instant,instructions=delta'
	fresh helpers/client ba w1000 ea ba w1000 ea
	set -- $(values PAPI_TOT_INS) $(values instructions)
	within 500000 "$2" 510000
	adds_little "$4" 1000
	equal "$(values type)" 'instant delta'
}

stop_pauses_open_regions() {
	fresh helpers/client ba w1000 s w9000 bb w2000 eb ea s w9000 bc w3000 s w9000 ec
	equal "$statuses" '0 0 0 0 0 0 0 0 0'
	set -- $(values PAPI_TOT_INS)
	within 750000 "$1" 753000
	adds_little "$2" 2000
	adds_little "$3" 3000
}

threads_count_their_own() {
	fresh helpers/client "$1" ba w1000 z1000 ea ba w1000 ea
	set -- $(values PAPI_TOT_INS)
	adds_little "$2" 1000
	equal "$(($4 - $2)) $(($6 - $2))" '250000 500000'
}

child_counts_its_own() {
	export PMI_RANK=0
	fresh helpers/client ba w1000 f3 bb w5000 eb ea
	equal "$(values name)" 'a b'
	set -- $(values PAPI_TOT_INS)
	within 250000 "$1" 260000
	adds_little "$2" 5000
}

default_is_cycles() {
	unset PAPI_EVENTS
	fresh helpers/client ba w1000 ea
	within 250000 "$(values PAPI_TOT_CYC)" 2000000
	equal "$warnings" ''
}

nothing_left_gives_the_default() {
	PAPI_EVENTS=PAPI_TLB_SD
	fresh helpers/client ba w1000 ea
	within 250000 "$(values PAPI_TOT_CYC)" 2000000
	contains "$warnings" '"PAPI_TLB_SD" is dropped'
	contains "$warnings" 'trying PAPI_TOT_CYC'
}

native_and_software_events() {
	case $UPMC_TEST_GUEST in
	arm*) native=INST_RETIRED ;;
	intel) native=INST_RETIRED:ANY_P ;;
	*) native=RETIRED_INSTRUCTIONS ;;
	esac
	PAPI_EVENTS="papi_tot_ins, $native ,perf::TASK-CLOCK,cycles"
	fresh helpers/client ba w1000 ea ba w2000 ea
	equal "$warnings" ''
	set -- $(values PAPI_TOT_INS) $(values "$native") $(values perf::TASK-CLOCK) $(values perf::cycles)
	equal "$(($2 - $1)) $(($4 - $3))" '250000 250000'
	within 500000 "$6" 1000000
	within 500000 "$8" 4000000
}

a_comma_between_slashes_belongs_to_its_event() {
	case $UPMC_TEST_GUEST in
	arm*) event='cpu/event=0x08,name=a/' ;;
	*) event='cpu/event=0xc0,umask=0x0/' ;;
	esac
	PAPI_EVENTS="$event=delta,PAPI_TOT_INS"
	fresh helpers/client ba w1000 ea
	equal "$warnings" ''
	equal "$(grep -c '"cpu/event=.*/":' "$output"/rank_*.json)" 2
	adds_little "$(values PAPI_TOT_INS)" 1000
}

events_past_the_counters_are_dropped() {
	PAPI_EVENTS=PAPI_TOT_INS,instructions,instructions:u,perf::INSTRUCTIONS,perf::INSTRUCTIONS:u
	PAPI_EVENTS=$PAPI_EVENTS,instructions:u=1,instructions:k=0,perf::INSTRUCTIONS:k=0
	# Perf has fixed counters too, and would take one event more.
	export PAPI_MULTIPLEX=1 UPMC_BACKEND=module
	fresh helpers/client ba w1000 ea
	contains "$warnings" 'PAPI_MULTIPLEX is ignored'
	contains "$warnings" '"perf::INSTRUCTIONS:k=0" is dropped: too many events'
	adds_little "$(values PAPI_TOT_INS)" 1000
}

verbose_names_the_back_end() {
	export PAPI_HL_VERBOSE=
	fresh helpers/client ba ea
	contains "$statuses" 'PAPI-HL Info: PAPI_TOT_INS counts PERF_COUNT_HW_INSTRUCTIONS (back end: module)'
}

# The Arm guests lack these events, and say so. The x86 ones have them.
presets_resolve() {
	PAPI_EVENTS=PAPI_BR_INS,PAPI_BR_MSP,PAPI_L1_ICM
	export PAPI_HL_VERBOSE=1
	fresh helpers/client ba ea
	for preset in PAPI_BR_INS PAPI_BR_MSP PAPI_L1_ICM; do
		case $UPMC_TEST_GUEST/$preset in
		# ARMv7 lists few events, and no core lists its own, such as this one for branches.
		armhf/PAPI_L1_ICM | armhf/PAPI_BR_INS | arm64/PAPI_BR_INS) contains "$statuses" "$preset counts " ;;
		arm*) contains "$warnings" "\"$preset\" is dropped: this CPU cannot count" ;;
		*) contains "$statuses" "$preset counts " ;;
		esac
	done
}

for name in counts_are_exact reads_count_from_the_begin clocks_are_read \
	instant_is_the_total_so_far stop_pauses_open_regions child_counts_its_own default_is_cycles \
	nothing_left_gives_the_default native_and_software_events a_comma_between_slashes_belongs_to_its_event \
	events_past_the_counters_are_dropped verbose_names_the_back_end presets_resolve; do
	check "$name" "$name"
done
check pthreads_count_their_own threads_count_their_own pthreads
check openmp_threads_count_their_own threads_count_their_own openmp
finish
