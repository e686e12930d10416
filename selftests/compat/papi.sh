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
case $UPMC_TEST_GUEST in
arm*) instructions=08 ;;
riscv64) instructions=02 ;;
*) instructions=c0 ;;
esac

# differ_by DIFFERENCE SMALLER LARGER: either count may have silicon's surplus.
differ_by() {
	counts_within $(($1 - $(overcount "$2"))) $(($3 - $2)) $(($1 + 1))
}

# cycles_of ROUNDS CYCLES: silicon may retire many instructions in a cycle.
cycles_of() {
	within $(($1 * 250 / $(guest_or_board 1 32))) "$2" $(($1 * 2000))
}

counts_are_exact() {
	fresh helpers/client ba ea ba w1000 ea ba w3000 ea
	set -- $(values PAPI_TOT_INS)
	adds_little "$1" 0
	adds_little "$2" 1000
	differ_by 500000 "$2" "$3"
	equal "$warnings" ''
}

reads_count_from_the_begin() {
	fresh helpers/client bx w9000 ex ba w1000 ra w1000 ra w1000 ra w1000 ea
	set -- $(values read_1) $(values read_3) $(values region_value)
	adds_little "$3" 1000
	counts_within 750000 "$6" 753000
	counts_within 1000000 "$9" 1004000
}

# Sleep counts as time but not as instructions. Here "cycles" are the timestamp counter's.
clocks_are_read() {
	fresh helpers/client ba w4000 z20000 ea
	within "$(guest_or_board 21000000 20000000)" "$(values real_time_nsec)" "$(guest_or_board 26000000 200000000)"
	counts_within 1000000 "$(values PAPI_TOT_INS)" 1001000
	# These are ticks, which have 10 MHz in the RISC-V guest and 62.5 MHz or more in the others.
	least=1300000
	[ "$UPMC_TEST_GUEST" != riscv64 ] || least=210000
	within "$(guest_or_board "$least" 20000)" "$(values cycles)" "$(guest_or_board 26000000 2000000000)"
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
	counts_within 750000 "$1" 753000
	adds_little "$2" 2000
	adds_little "$3" 3000
}

threads_count_their_own() {
	fresh helpers/client "$1" ba w1000 z1000 ea ba w1000 ea
	set -- $(values PAPI_TOT_INS)
	adds_little "$2" 1000
	differ_by 250000 "$2" "$4"
	differ_by 500000 "$2" "$6"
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
	cycles_of 1000 "$(values PAPI_TOT_CYC)"
	equal "$warnings" ''
}

nothing_left_gives_the_default() {
	PAPI_EVENTS=PAPI_TLB_SD
	fresh helpers/client ba w1000 ea
	cycles_of 1000 "$(values PAPI_TOT_CYC)"
	contains "$warnings" '"PAPI_TLB_SD" is dropped'
	contains "$warnings" 'trying PAPI_TOT_CYC'
}

native_and_software_events() {
	case $UPMC_TEST_GUEST in
	arm*) native=INST_RETIRED ;;
	riscv64) native=r02 ;;
	intel) native=INST_RETIRED:ANY_P ;;
	*) native=RETIRED_INSTRUCTIONS ;;
	esac
	# A board may be newer than every table of events.
	if on_board && ! upmc stat -e "$native" true; then native=r$instructions; fi
	PAPI_EVENTS="papi_tot_ins, $native ,perf::TASK-CLOCK,cycles"
	fresh helpers/client ba w1000 ea ba w2000 ea
	equal "$warnings" ''
	set -- $(values PAPI_TOT_INS) $(values "$native") $(values perf::TASK-CLOCK) $(values perf::cycles)
	differ_by 250000 "$1" "$2"
	differ_by 250000 "$3" "$4"
	within "$(guest_or_board 500000 1500)" "$6" "$(guest_or_board 1000000 50000000)"
	cycles_of 2000 "$8"
}

a_comma_between_slashes_belongs_to_its_event() {
	case $UPMC_TEST_GUEST in
	arm*) event='cpu/event=0x08,name=a/' ;;
	riscv64) event='cpu/event=0x02,name=a/' ;;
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
	if on_board; then
		for n in $(seq "$(upmc info --json | sed -n 's/.*"free_counters": \([0-9]*\).*/\1/p')"); do
			PAPI_EVENTS=$PAPI_EVENTS,cpu/event=0x$instructions,name=n$n/
		done
	fi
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

# A real core may lack any preset, and must then say so.
counts_or_is_dropped() {
	case $statuses in *"$1 counts "*) return ;; esac
	contains "$warnings" "\"$1\" is dropped"
}

# The Arm guests lack these events, and say so. The x86 ones have them.
presets_resolve() {
	PAPI_EVENTS=PAPI_BR_INS,PAPI_BR_MSP,PAPI_L1_ICM
	export PAPI_HL_VERBOSE=1
	fresh helpers/client ba ea
	for preset in PAPI_BR_INS PAPI_BR_MSP PAPI_L1_ICM; do
		if on_board; then
			counts_or_is_dropped "$preset"
			continue
		fi
		case $UPMC_TEST_GUEST/$preset in
		# ARMv7 lists few events, and no core lists its own, such as this one for branches.
		armhf/PAPI_L1_ICM | armhf/PAPI_BR_INS | arm64/PAPI_BR_INS) contains "$statuses" "$preset counts " ;;
		# Arm's raw events must not stand in on another architecture.
		riscv64/PAPI_L1_ICM) contains "$warnings" "\"$preset\" is dropped: upmc has no formula" ;;
		arm* | riscv64/*) contains "$warnings" "\"$preset\" is dropped: this CPU cannot count" ;;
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
