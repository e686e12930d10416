// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* What a read costs in a KVM guest, where each access to the PMU goes through the hypervisor. */
#include "costs/peer.h"
#include "costs/ruler.h"

#define REPEATS 50

int main(void)
{
	static const struct upmc_opts opts = { sizeof(opts), .backend = UPMC_BACKEND_MODULE };
	struct upmc_set *set;
	struct group group;
	bool failed = false;
	uint64_t value;

	if (upmc_open(&set, "cycles", &opts))
		errx(1, "%s", upmc_errmsg());
	printf("%-36s %9s\n", "instructions of guest and hypervisor", "1 event");
	printf("%-36s %9.0f\n", "bare register", COST(REPEATS, value = read_register(31)));
	printf("%-36s %9.0f\n", "upmc_read_relaxed",
	       COST(REPEATS, failed |= upmc_read_relaxed(set, &value, 1)));
	upmc_close(set);

	group_open(&group, 1);
	printf("%-36s %9.0f\n", "perf's mapped page",
	       COST(REPEATS, value = read_mapped(group.pages[0])));
	printf("%-36s %9.0f\n", "perf read(2)",
	       COST(REPEATS, failed |= read(group.fds[0], &value, sizeof(value)) < 0));
	return failed;
}
