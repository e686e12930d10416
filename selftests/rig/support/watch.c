// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <errno.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "machine.h"
#include "watch.h"
#include "workload.h"

#define PATIENCE_MS 10000

void settle(void)
{
	spin(1);
	usleep(100000);
}

int open_cpu_set(struct upmc_set **set, const char *events, unsigned int cpu, uint32_t flags)
{
	struct upmc_opts opts = {
		.size = sizeof(opts),
		.flags = UPMC_CPU | flags,
		.cpu = cpu,
		.backend = UPMC_BACKEND_MODULE,
	};

	return upmc_open(set, events, &opts);
}

int open_cpu_oracle(struct upmc_set **set, unsigned int cpu)
{
	/* Only a thread with such a set of its own may increment. It stays open until exit. */
	static struct upmc_set *access;
	int err = ON_ARM && !access ? upmc_open(&access, ORACLE_EVENT, NULL) : 0;

	return err ?: open_cpu_set(set, ORACLE_EVENT, cpu, 0);
}

void keep_result(const struct upmc_collection *result, void *arg)
{
	struct kept *kept = arg;

	kept->calls++;
	kept->result = *result;
	memcpy(kept->values, result->values, result->nr_events * sizeof(*kept->values));
}

bool is_readable(int fd, int timeout_ms)
{
	struct pollfd wanted = { .fd = fd, .events = POLLIN };

	return poll(&wanted, 1, timeout_ms) == 1;
}

int await_collection(struct upmc_set *set)
{
	int ret;

	if (!is_readable(upmc_collect_fd(set), PATIENCE_MS))
		return -ETIMEDOUT;
	ret = upmc_collect_poll(set);
	return ret == 1 ? 0 : ret ?: -EAGAIN;
}

const struct upmc_notice *await_notice(struct upmc_monitor *monitor)
{
	const struct upmc_notice *notice = NULL;

	while (is_readable(upmc_monitor_fd(monitor), PATIENCE_MS) &&
	       !upmc_monitor_next(monitor, &notice))
		;
	return notice;
}
