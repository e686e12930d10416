/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* What the tests of the x86 driver share. */
#ifndef UPMC_TEST_X86_PMU_H
#define UPMC_TEST_X86_PMU_H

#include <errno.h>
#include <unistd.h>

#include <kselftest_harness.h>
#include <upmc/module.h>

#include "machine.h"
#include "neighbour.h"
#include "workload.h"

#define RDPMC_KNOB "/sys/bus/event_source/devices/cpu/rdpmc"

/* Beside the NMI watchdog, this leaves perf one counter for instructions on either guest. */
#define FULL_SET "instructions,instructions,instructions,branches"
#define FULL 4

#define MODULE_OPTS(...)                                                                \
	(&(struct upmc_opts){ sizeof(struct upmc_opts), .backend = UPMC_BACKEND_MODULE, \
			      __VA_ARGS__ })

/* For a set whose first event is instructions. */
#define EXPECT_EXACT(set)                                      \
	do {                                                   \
		uint64_t count_ = 0;                           \
		ASSERT_OK(measure_spin(set, 100, &count_, 1)); \
		EXPECT_COUNT(count_, 100 * SPIN_LENGTH);       \
	} while (0)

#define EXPECT_LOST(set, cause)                                                             \
	do {                                                                                \
		uint64_t values_[UPMC_MAX_EVENTS];                                          \
		EXPECT_ERROR(upmc_read(set, values_, upmc_num_events(set)), ESTALE, cause); \
	} while (0)

static inline bool is_amd(void)
{
	return __builtin_cpu_is("amd");
}

/* Takes that counter on each CPU, so that FULL_SET leaves perf nothing. Returns 0 or -errno. */
static inline int take_spare_counter(void)
{
	int fd = 0;

	for (int cpu = 0; fd >= 0 && cpu < sysconf(_SC_NPROCESSORS_ONLN); cpu++)
		fd = neighbour_open(NEIGHBOUR_PINNED, -1, cpu);
	return fd < 0 ? fd : 0;
}

/* What "perf stat -a" opens on each CPU. Returns the last descriptor, or -errno. */
static inline int start_agent(void)
{
	static const uint64_t configs[] = { PERF_COUNT_HW_CPU_CYCLES, PERF_COUNT_HW_INSTRUCTIONS,
					    PERF_COUNT_HW_BRANCH_INSTRUCTIONS,
					    PERF_COUNT_HW_BRANCH_MISSES };
	struct perf_event_attr attr = { .size = sizeof(attr) };
	int fd = 0;

	for (int i = 0; fd >= 0 && i < 4 * sysconf(_SC_NPROCESSORS_ONLN); i++) {
		attr.config = configs[i % 4];
		fd = open_perf_event(&attr, -1, i / 4, -1);
	}
	return fd;
}

/* Its tests start on CPU 0, and may change the rdpmc knob and the watchdog. */
FIXTURE(x86)
{
	struct upmc_set *set;
	long knob, watchdog;
};

static inline FIXTURE_SETUP(x86)
{
	ASSERT_EQ(0, pin_thread(0, 0));
	ASSERT_EQ(0, read_setting(RDPMC_KNOB, &self->knob));
	ASSERT_EQ(0, read_setting(SYSCTL_WATCHDOG, &self->watchdog));
}

static inline FIXTURE_TEARDOWN(x86)
{
	upmc_close(self->set);
	write_setting(RDPMC_KNOB, self->knob);
	write_setting(SYSCTL_WATCHDOG, self->watchdog);
}

#endif /* UPMC_TEST_X86_PMU_H */
