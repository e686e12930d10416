// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* What a read costs in a KVM guest, where each access to the PMU goes through the hypervisor. */
#include "costs/peer.h"
#include "costs/side.h"

#define REPEATS 50

static double read_cost(uint32_t backend)
{
	struct upmc_set *set = open_set("cycles", backend);
	uint64_t value;
	double cost = COST(REPEATS, must(upmc_read_relaxed(set, &value, 1)));

	upmc_close(set);
	return cost;
}

int main(void)
{
	struct upmc_set *set = open_set("cycles", UPMC_BACKEND_MODULE);
	struct group group;
	bool failed = false;
	uint64_t value;

	printf("%-36s %9s\n", "instructions of guest and hypervisor", "1 event");
	report_alone("bare register", COST(REPEATS, value = read_register(31)));
	upmc_close(set);
	report_alone("upmc_read_relaxed", read_cost(UPMC_BACKEND_MODULE));
	report_alone(ON_PERF, read_cost(UPMC_BACKEND_PERF));

	group_open(&group, 1);
	report_alone("perf's mapped page", COST(REPEATS, value = read_mapped(group.pages[0])));
	report_alone("perf read(2)",
		     COST(REPEATS, failed |= read(group.fds[0], &value, sizeof(value)) < 0));
	return failed;
}
