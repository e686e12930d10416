#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# Debian's papi_hl_output_writer reads what the module counted in a guest.
. "$UPMC_TEST_SUPPORT/tap.sh"
. "$UPMC_TEST_SUPPORT/papi.sh"

# As in `make test`: another setting would have the module built again, and then back.
export WERROR=1

count_in_guest() {
	mkdir -p "$output"
	make -s -C "$UPMC_TEST_SOURCE" LOGS="$tmp/logs" vm-sh SUITE=compat CMD='
		export PAPI_EVENTS=PAPI_TOT_INS,PAPI_TOT_CYC,perf::TASK-CLOCK
		helpers/client pthreads bwork w4000 rwork w4000 ework >/dev/null
		cat papi_hl_output/*' >"$output/rank_000000.json"
	cp "$output/rank_000000.json" "$output/rank_000001.json"
}

# report OPTION...: the writer puts its file into the working directory.
report() {
	cd "$tmp"
	papi_hl_output_writer --source "$output" --format json "$@" >&2
	cat papi.json
}

# Two ranks of three threads, which do 2, 4 and 6 million instructions.
summary_has_totals() {
	report --type summary --notation raw | jq -e '.work |
		(.PAPI_TOT_INS.total / 1e6 | floor) == 24 and ."Number of ranks" == 2'
}

# The guest takes a cycle for each instruction.
summary_has_ipc() {
	report --type summary --notation derived | jq -e '.work | .IPC == 1 and has("CPU time in s")'
}

detail_has_the_reads() {
	report --type detail --notation derived |
		jq -e '.ranks["1"].threads["2"].regions["0"].IPC | .region_value == 1 and .read_1 == 1'
}

for name in count_in_guest summary_has_totals summary_has_ipc detail_has_the_reads; do
	check $name $name
done
finish
