// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * inject: makes each allocation and each copy of a call fail in turn, with the kernel's fail-nth.
 * The call must give ENOMEM or EFAULT or do without, leave nothing, and work at the next try.
 */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <upmc/module.h>
#include <upmc/monitor.h>

#include "machine.h"
#include "watch.h"
#include "neighbour.h"
#include "stress/parts/run.h"
#include "workload.h"

static const struct upmc_opts from_module = { sizeof(from_module), .backend = UPMC_BACKEND_MODULE };

static int device;
static struct upmc_set *held;

static int control(unsigned int cmd, void *arg)
{
	return ioctl(device, cmd, arg) ? -errno : 0;
}

static int create(uint32_t flags)
{
	static const struct upmc_abi_event event = { .flags = UPMC_EVENT_USER };
	struct upmc_abi_create request = { .size = sizeof(request),
					   .flags = flags,
					   .events = (uintptr_t)&event,
					   .event_size = sizeof(event),
					   .nr_events = 1 };

	return control(UPMC_IOC_CREATE, &request);
}

static int create_for_thread(void)
{
	return create(0);
}

static int create_for_cpu(void)
{
	return create(UPMC_CREATE_CPU);
}

/* On Intel, the module asks perf about a raw event. */
static int open_raw_event(void)
{
	return upmc_open(&held, UPMC_ARCH_PROTOCOL == UPMC_PROTOCOL_X86 ? "r010e" : "r11",
			 &from_module);
}

static int open_set(void)
{
	return upmc_open(&held, ORACLE_EVENT, &from_module);
}

static int map(void)
{
	return mmap(NULL, 1, PROT_READ, MAP_SHARED, device, 0) == MAP_FAILED ? -errno : 0;
}

static int collect(void)
{
	struct upmc_abi_collect request = { .size = sizeof(request), .usec = 1000 };

	return control(UPMC_IOC_COLLECT, &request);
}

static int read_totals(void)
{
	struct upmc_abi_read request = { .size = sizeof(request) };

	return control(UPMC_IOC_READ, &request);
}

static int info(void)
{
	struct upmc_abi_info request = { .size = sizeof(request) };

	return control(UPMC_IOC_INFO, &request);
}

static int release(void)
{
	return control(UPMC_IOC_RELEASE, NULL);
}

/* Flexible events then sit on every counter, and Arm's driver has to displace one. */
static int fill_pmu(void)
{
	int i, fd = 0;

	for (i = 0; i < 8 && fd >= 0; i++)
		fd = neighbour_open(NEIGHBOUR_CYCLES, -1, 0);
	return fd < 0 ? fd : 0;
}

static int unload(void)
{
	close(device);
	return try_unload_module();
}

static const struct scenario {
	const char *name;
	int (*prepare)(void);
	int (*call)(void);
} scenarios[] = {
	{ "a thread's first set", NULL, create_for_thread },
	{ "a thread's second set", open_set, create_for_thread },
	{ "a set beside perf", fill_pmu, create_for_thread },
	{ "a raw event", NULL, open_raw_event },
	{ "a CPU set", NULL, create_for_cpu },
	{ "mmap", create_for_thread, map },
	{ "collect", create_for_thread, collect },
	{ "read", create_for_thread, read_totals },
	{ "info", NULL, info },
	{ "release", create_for_thread, release },
	{ "insmod", unload, try_load_module },
};

/* What became of one attempt. 1 is left to REQUIRE(). */
enum verdict {
	DID_WITHOUT,
	REFUSED = 2,
	NOT_REACHED,
};

static unsigned int nth;

static int attempt(void *arg)
{
	int result, knob = open("/proc/thread-self/fail-nth", O_RDWR);
	const struct scenario *scenario = arg;
	char text[16] = "";
	uint64_t count;

	device = open(UPMC_DEVICE, O_RDONLY);
	REQUIRE(knob >= 0 && device >= 0, "open: %m");
	REQUIRE(!scenario->prepare || !scenario->prepare(), "cannot prepare");

	/* The count runs down as the kernel meets places that can fail, and stays at 0. */
	pwrite(knob, text, sprintf(text, "%u", nth), 0);
	result = scenario->call();
	if (pread(knob, text, 1, 0) != 1 || text[0] != '0') {
		pwrite(knob, "0", 1, 0);
		REQUIRE(!result, "with no fault, it failed: %s", strerror(-result));
		return NOT_REACHED;
	}

	REQUIRE(!result || result == -ENOMEM || result == -EFAULT, "%s", strerror(-result));
	REQUIRE(!result || !scenario->call(), "the next try failed too");
	upmc_close(held);
	if (scenario->call != create_for_cpu) {
		REQUIRE_OK(open_set());
		REQUIRE_OK(measure_oracle(held, 100, &count, 1));
		REQUIRE(count_matches(count, 100 * ORACLE_STEP), "a wrong count");
	}
	return result ? REFUSED : DID_WITHOUT;
}

static void walk(const struct scenario *scenario)
{
	unsigned int refused = 0;
	int verdict;

	for (nth = 1; (verdict = reap(spawn(attempt, (void *)scenario))) != NOT_REACHED; nth++) {
		REQUIRE(verdict == DID_WITHOUT || verdict == REFUSED, "%s: fault %u went wrong",
			scenario->name, nth);
		refused += verdict == REFUSED;
		require_idle();
	}
	REQUIRE(nth > 1, "%s: no fault was injected", scenario->name);
	printf("%s: %u faults, %u of them returned\n", scenario->name, nth - 1, refused);
}

static void set_knob(const char *name, long value)
{
	char path[128];

	snprintf(path, sizeof(path), "/sys/kernel/debug/%s", name);
	REQUIRE(!write_setting(path, value), "cannot set %s; this needs KERNEL=debug", path);
}

int main(void)
{
	static const char *const knobs[] = { "failslab/ignore-gfp-wait",
					     "failslab/verbose",
					     "fail_page_alloc/ignore-gfp-wait",
					     "fail_page_alloc/ignore-gfp-highmem",
					     "fail_page_alloc/min-order",
					     "fail_page_alloc/verbose",
					     "fail_usercopy/verbose" };
	struct upmc_monitor *listener;
	size_t i;

	setvbuf(stdout, NULL, _IOLBF, 0);
	for (i = 0; i < LENGTH(knobs); i++)
		set_knob(knobs[i], 0);
	/* The module allocates its notices only if someone listens. */
	REQUIRE_OK(upmc_monitor_open(&listener));

	for (i = 0; i < LENGTH(scenarios); i++)
		walk(&scenarios[i]);

	upmc_monitor_close(listener);
	return 0;
}
