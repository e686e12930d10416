// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Perf wipes the counters that it has left when a CPU next switches address spaces. Sets survive. */
#include <sys/mman.h>

#include "pmu.h"

/* The first event of a software kind flips a static key, which switches address spaces. */
TEST_F(x86, the_thread_patches_the_kernel_beside_an_agent)
{
	struct upmc_set *software;

	ASSERT_LE(0, start_agent());
	ASSERT_OK(upmc_open(&self->set, FULL_SET, MODULE_OPTS()));
	usleep(20000);
	ASSERT_OK(upmc_open(&software, "page-faults", NULL));
	EXPECT_EXACT(self->set);
}

TEST_F(x86, opening_the_set_itself_patches_the_kernel)
{
	ASSERT_LE(0, start_agent());
	usleep(20000);
	ASSERT_OK(upmc_open(&self->set, FULL_SET ",major-faults", MODULE_OPTS()));
	EXPECT_EXACT(self->set);
}

TEST_F(x86, the_rdpmc_setting_changes_beside_an_agent)
{
	ASSERT_OK(upmc_open(&self->set, FULL_SET, MODULE_OPTS()));
	ASSERT_LE(0, start_agent());
	usleep(20000);
	ASSERT_EQ(0, write_setting(RDPMC_KNOB, 2));
	EXPECT_EXACT(self->set);
}

enum step {
	BEGUN,
	HAS_LEFT,
	MAY_OPEN,
	HAS_OPENED
};

/* Having run on CPU 0, this process has that CPU interrupted when it gains RDPMC. */
static int open_from_afar(void *arg)
{
	volatile enum step *step = arg;
	struct upmc_set *set;
	int err = pin_thread(0, 1);

	*step = HAS_LEFT;
	while (*step != MAY_OPEN)
		spin(1);
	if (!err)
		err = upmc_open(&set, "instructions", MODULE_OPTS());
	*step = HAS_OPENED;
	return !!err;
}

TEST_F(x86, another_process_opens_a_set_beside_an_agent)
{
	volatile enum step *step = mmap(NULL, sizeof(*step), PROT_READ | PROT_WRITE,
					MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	pid_t child;

	ASSERT_NE(MAP_FAILED, step);
	ASSERT_LE(0, start_agent());
	child = spawn(open_from_afar, (void *)step);
	ASSERT_OK(upmc_open(&self->set, FULL_SET, MODULE_OPTS()));
	do
		usleep(20000);
	while (*step != HAS_LEFT);
	*step = MAY_OPEN;
	while (*step != HAS_OPENED)
		spin(1);
	EXPECT_EXACT(self->set);
	EXPECT_EQ(0, reap(child));
}

/* On AMD this event takes the first two counters, and the watchdog stays where it moved to. */
TEST_F(x86, a_closed_pair_event_leaves_nothing_in_the_way)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_RAW,
		.config = 0xff03,
		.pinned = 1,
	};
	int fd = open_perf_event(&attr, -1, 1, -1);

	ASSERT_LE(0, fd);
	usleep(1000);
	close(fd);
	ASSERT_OK(upmc_open(&self->set, FULL_SET, MODULE_OPTS()));
	ASSERT_EQ(0, pin_thread(0, 1));
	EXPECT_EXACT(self->set);

	/* Under an open set it costs the counts, but a reset recovers. */
	ASSERT_LE(0, fd = open_perf_event(&attr, -1, 1, -1));
	usleep(1000);
	close(fd);
	ASSERT_OK(upmc_reset(self->set));
	usleep(1000);
	EXPECT_EXACT(self->set);
}

TEST_HARNESS_MAIN
