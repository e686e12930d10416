// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * Checks the emulated x86 PMU with Linux's own perf driver. upmc takes no part, so that the module
 * and the model cannot share a mistake.
 */
#include <cpuid.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <x86intrin.h>

#include <kselftest_harness.h>

#include "events.h"
#include "qemu/x86/guest.h"

TEST(user_counts_are_exact_on_every_cpu)
{
	/* On Intel the first takes the fixed counter and the second a general one. */
	int first = open_event(user_event(PERF_COUNT_HW_INSTRUCTIONS));
	int second = open_event(user_event(PERF_COUNT_HW_INSTRUCTIONS));

	EXPECT_EQ(2 * TURNS, count_turns(first));
	EXPECT_EQ(2 * TURNS, count_turns(second));
	EXPECT_EQ(2 * TURNS, count_turns(open_event(user_event(PERF_COUNT_HW_CPU_CYCLES))));
	EXPECT_EQ(TURNS, count_turns(open_event(user_event(PERF_COUNT_HW_BRANCH_INSTRUCTIONS))));
}

TEST(kernel_counts_leave_out_user_code)
{
	struct perf_event_attr attr = user_event(PERF_COUNT_HW_INSTRUCTIONS);
	uint64_t count;

	attr.exclude_kernel = 0;
	attr.exclude_user = 1;
	count = count_tour(open_event(attr), 1, 10 * TURNS);
	EXPECT_LT(100, count);
	EXPECT_GT(TURNS, count);
}

TEST(sampling_interrupts_once_a_period)
{
	struct perf_event_attr attr = user_event(PERF_COUNT_HW_INSTRUCTIONS);
	struct perf_event_mmap_page *page;
	int fd;

	/* A sample without fields is a bare header. */
	attr.sample_period = TURNS / 5;
	fd = open_event(attr);
	page = mmap(NULL, 2 * PAGE, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	ASSERT_NE(MAP_FAILED, page);
	loop(5 * TURNS);
	EXPECT_EQ(50 * sizeof(struct perf_event_header), page->data_head);
	EXPECT_EQ(2 * TURNS, count_turns(fd));
}

TEST(multiplexed_events_scale_to_the_true_count)
{
	const uint64_t turns = 30 * TURNS;
	int fds[10];

	for (size_t i = 0; i < ARRAY_SIZE(fds); i++)
		fds[i] = open_event(user_event(PERF_COUNT_HW_BRANCH_INSTRUCTIONS));
	loop(turns);
	for (size_t i = 0; i < ARRAY_SIZE(fds); i++) {
		struct reading reading = read_event(fds[i]);

		ASSERT_LT(0, reading.running);
		EXPECT_GT(reading.enabled, reading.running);
		EXPECT_LT(turns * 9 / 10, reading.value * reading.enabled / reading.running);
		EXPECT_GT(turns * 11 / 10, reading.value * reading.enabled / reading.running);
	}
}

static __attribute__((noinline)) uint64_t count_by_rdpmc(volatile struct perf_event_mmap_page *page,
							 uint64_t turns)
{
	uint64_t count;
	uint32_t lock;

	do {
		lock = page->lock;
		count = __rdpmc((int)page->index - 1);
		loop(turns);
		count = __rdpmc((int)page->index - 1) - count;
	} while (page->lock != lock);
	return count;
}

TEST(rdpmc_reads_a_mapped_event)
{
	for (int i = 0; i < 2; i++) {
		int fd = open_event(user_event(PERF_COUNT_HW_INSTRUCTIONS));
		struct perf_event_mmap_page *page = mmap(NULL, PAGE, PROT_READ, MAP_SHARED, fd, 0);

		ASSERT_NE(MAP_FAILED, page);
		ASSERT_TRUE(!!page->cap_user_rdpmc);
		ASSERT_NE(0, page->index);
		EXPECT_EQ(48, page->pmc_width);
		EXPECT_EQ(2000, count_by_rdpmc(page, 1001) - count_by_rdpmc(page, 1));
	}
}

TEST_SIGNAL(rdpmc_faults_without_a_mapped_event, SIGSEGV)
{
	__rdpmc(0);
}

/* The watchdog's period is minutes of emulation, so look at its counter instead of waiting. */
TEST(the_nmi_watchdog_holds_a_running_counter)
{
	int fd = open_event(user_event(PERF_COUNT_HW_INSTRUCTIONS));
	unsigned int eax, ebx, ecx, edx;
	uint64_t before;
	int counter;
	char on = 0;

	ASSERT_EQ(1, read(open("/proc/sys/kernel/nmi_watchdog", O_RDONLY), &on, 1));
	ASSERT_EQ('1', on);
	ASSERT_NE(MAP_FAILED, mmap(NULL, PAGE, PROT_READ, MAP_SHARED, fd, 0));

	/* Intel's fixed cycle counter, or AMD's first. */
	__cpuid(0, eax, ebx, ecx, edx);
	counter = ebx == signature_INTEL_ebx ? FIXED_COUNTER(1) : 0;
	move_to(0);
	before = __rdpmc(counter);
	loop(TURNS);
	EXPECT_EQ(1, before >> 47);
	EXPECT_LE(2 * TURNS, __rdpmc(counter) - before);
}

TEST(msr_accesses_are_counted)
{
	int fd = open_event(user_event(PERF_COUNT_HW_INSTRUCTIONS));
	unsigned int reads, before, after, signature, edx;

	move_to(0);
	__cpuid(PMU_MODEL_LEAF, reads, before, signature, edx);
	ASSERT_EQ(PMU_MODEL_SIGNATURE, signature);
	ASSERT_EQ(0, ioctl(fd, PERF_EVENT_IOC_DISABLE, 0));
	__cpuid(PMU_MODEL_LEAF, reads, after, signature, edx);
	EXPECT_LT(before, after);
	EXPECT_GT(before + 20, after);
}

TEST_HARNESS_MAIN
