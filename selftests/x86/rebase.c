// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Counts that would take hours to reach. A test module moves the counters ahead instead. */
#include <fcntl.h>
#include <sys/syscall.h>

#include "pmu.h"

#define TAMPER "/sys/module/tamper/parameters/add"

/* Two of these would use up the tag if the module did not move the counter back in between. */
#define LEAP (5ULL << 43)
#define SLACK 10000000

/* Adds to the register of the one counter that sets hold on this CPU. */
static int tamper(bool selector, uint64_t amount)
{
	struct upmc_abi_info info = { .size = sizeof(info) };
	unsigned int index, msr;
	int fd, written;

	if (upmc_module_info(&info))
		return -1;
	index = __builtin_ctz(info.thread_counters | info.cpu_counters);
	if (is_amd())
		msr = (selector ? 0xc0010200 : 0xc0010201) + 2 * index;
	else
		msr = (selector ? 0x186 : 0x4c1) + index;

	fd = open(TAMPER, O_WRONLY | O_CLOEXEC);
	written = dprintf(fd, "%u %llu", msr, (unsigned long long)amount);
	close(fd);
	return written < 0;
}

#define NEED_TAMPER()                                                \
	do {                                                         \
		if (access(TAMPER, W_OK))                            \
			SKIP(return, "tamper.ko is for the guests"); \
	} while (0)

TEST_F(x86, a_thread_set_counts_past_48_bits)
{
	uint64_t first, value;

	NEED_TAMPER();
	ASSERT_OK(upmc_open(&self->set, "cycles", MODULE_OPTS()));
	first = upmc_cycles_raw(self->set);
	for (uint64_t leaps = 1; leaps <= 8; leaps++) {
		ASSERT_EQ(0, tamper(false, LEAP));
		usleep(1000);
		ASSERT_OK(upmc_read(self->set, &value, 1));
		EXPECT_GT(SLACK, value - leaps * LEAP);
		EXPECT_GT(SLACK, upmc_cycles_raw(self->set) - first - leaps * LEAP);
	}
	EXPECT_EXACT(self->set);
}

/* A CPU set is never switched out, so this takes the timer. */
TEST_F_TIMEOUT(x86, a_cpu_set_counts_past_its_tag, 200)
{
	uint64_t value;

	NEED_TAMPER();
	ASSERT_EQ(0, write_setting(SYSCTL_WATCHDOG, 0));
	ASSERT_OK(upmc_open(&self->set, "instructions", MODULE_OPTS(.flags = UPMC_CPU)));
	for (uint64_t leaps = 1; leaps <= 3; leaps++) {
		ASSERT_EQ(0, tamper(false, LEAP));
		ASSERT_OK(upmc_read(self->set, &value, 1));
		EXPECT_GT(SLACK, value - leaps * LEAP);
		if (leaps < 3)
			sleep(61);
	}
}

TEST_F(x86, a_counter_that_runs_out_of_its_tag_is_an_error)
{
	NEED_TAMPER();
	ASSERT_OK(upmc_open(&self->set, "instructions", MODULE_OPTS()));
	ASSERT_EQ(0, tamper(false, 2 * LEAP));
	EXPECT_LOST(self->set, "upmc_reset");
	ASSERT_OK(upmc_reset(self->set));
	EXPECT_EXACT(self->set);
}

TEST_F(x86, a_changed_selector_is_noticed_at_the_next_switch)
{
	NEED_TAMPER();
	ASSERT_OK(upmc_open(&self->set, "instructions", MODULE_OPTS()));
	ASSERT_EQ(0, tamper(true, 1));
	usleep(1000);
	EXPECT_LOST(self->set, "upmc_reset");
	ASSERT_OK(upmc_reset(self->set));
	EXPECT_EXACT(self->set);
}

int main(int argc, char **argv)
{
	int status;

	syscall(SYS_finit_module, open("tamper.ko", O_RDONLY | O_CLOEXEC), "", 0);
	status = test_harness_run(argc, argv);
	syscall(SYS_delete_module, "tamper", 0);
	return status;
}
