// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * On Haswell, a memory event also counts into the same counter of the core's other thread. Perf
 * protects its own events from that, but knows nothing of sets. Here the sets count on CPU 0, while
 * perf counts the loads of a busy process on CPU 1.
 */
#include <sys/ioctl.h>

#include "kmod/x86/pmu.h"

#define ALL_LOADS 0x81d0
#define BRANCHES 0x00c4

/*
 * This leaves perf counter 0 alone. Branch misses never happen in the guests, so they show a leak
 * at any time since the set was opened.
 */
#define EVENTS "instructions,branch-misses,branch-misses"
#define NR_EVENTS 3

/* The emulated CPUs take turns of 50,000 instructions. An IPI arrives within one turn. */
#define IPI_ROUNDS 400
#define ROUNDS 4000

/* Where perf puts the loads. All but the first way put them on counter 1. */
enum placement {
	BELOW, /* flexible, and alone */
	PINNED_ON_CPU, /* after a pinned event of CPU 1 */
	PINNED_ON_TASK, /* after a pinned event of the busy process */
	PUSHED_UP, /* flexible, and kept off counter 0 because perf uses that on CPU 0 */
};

FIXTURE(leak)
{
	struct upmc_set *set;
	int filler, loads;
	pid_t hog;
};

FIXTURE_VARIANT(leak)
{
	unsigned int flags;
	enum placement placement;
};

FIXTURE_VARIANT_ADD(leak, thread_below){ 0, BELOW };
FIXTURE_VARIANT_ADD(leak, thread_pinned_on_cpu){ 0, PINNED_ON_CPU };
FIXTURE_VARIANT_ADD(leak, thread_pinned_on_task){ 0, PINNED_ON_TASK };
FIXTURE_VARIANT_ADD(leak, thread_pushed_up){ 0, PUSHED_UP };
FIXTURE_VARIANT_ADD(leak, cpu_below){ UPMC_CPU, BELOW };
FIXTURE_VARIANT_ADD(leak, cpu_pinned_on_cpu){ UPMC_CPU, PINNED_ON_CPU };
FIXTURE_VARIANT_ADD(leak, cpu_pinned_on_task){ UPMC_CPU, PINNED_ON_TASK };
FIXTURE_VARIANT_ADD(leak, cpu_pushed_up){ UPMC_CPU, PUSHED_UP };

/* Opening an event may sleep, but enabling it does not, so a thread's set stays loaded. */
static int open_disabled(uint64_t config, bool pinned, pid_t pid, int cpu)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_RAW,
		.config = config,
		.disabled = 1,
		.pinned = pinned,
		.exclude_kernel = 1,
	};

	return open_perf_event(&attr, pid, cpu, -1);
}

static FIXTURE_SETUP(leak)
{
	ASSERT_EQ(0, pin_thread(0, 1));
	self->hog = spawn(hog, NULL);
	ASSERT_LT(0, self->hog);
	ASSERT_EQ(0, pin_thread(0, 0));
	/* A CPU set would count any other task that ran during a measurement. */
	ASSERT_EQ(0, run_first());

	switch (variant->placement) {
	case BELOW:
		self->filler = -1;
		self->loads = open_disabled(ALL_LOADS, false, -1, 1);
		break;
	case PINNED_ON_CPU:
		self->filler = open_disabled(BRANCHES, true, -1, 1);
		self->loads = open_disabled(ALL_LOADS, true, -1, 1);
		break;
	case PINNED_ON_TASK:
		self->filler = open_disabled(BRANCHES, true, self->hog, -1);
		self->loads = open_disabled(ALL_LOADS, true, self->hog, -1);
		break;
	case PUSHED_UP:
		self->filler = open_disabled(BRANCHES, true, -1, 0);
		self->loads = open_disabled(ALL_LOADS, false, -1, 1);
		break;
	}
	ASSERT_TRUE(variant->placement == BELOW || self->filler >= 0);
	ASSERT_LE(0, self->loads);
}

static FIXTURE_TEARDOWN(leak)
{
	upmc_close(self->set);
	kill_and_reap(self->hog);
}

static int open_set(FIXTURE_DATA(leak) * self, const FIXTURE_VARIANT(leak) * variant)
{
	return upmc_open(&self->set, EVENTS, MODULE_OPTS(.flags = variant->flags));
}

/* Returns 0 or -1. It suits spawn(). */
static int start_perf(void *fixture)
{
	FIXTURE_DATA(leak) *self = fixture;

	if (self->filler >= 0 && ioctl(self->filler, PERF_EVENT_IOC_ENABLE, 0))
		return -1;
	return ioctl(self->loads, PERF_EVENT_IOC_ENABLE, 0);
}

/* Returns the error of a read that fails. What the set does report must be right. */
static int check_counts(struct __test_metadata *_metadata, struct upmc_set *set)
{
	uint64_t counts[NR_EVENTS];
	int err;

	err = upmc_read(set, counts, NR_EVENTS);
	if (err)
		return err;
	EXPECT_EQ(0, counts[1]);
	EXPECT_EQ(0, counts[2]);

	err = measure_spin(set, ROUNDS, counts, NR_EVENTS);
	if (err)
		return err;
	EXPECT_COUNT(counts[0], ROUNDS * SPIN_LENGTH);
	EXPECT_EQ(0, counts[1]);
	EXPECT_EQ(0, counts[2]);
	return 0;
}

static void expect_exact_or_lost(struct __test_metadata *_metadata, FIXTURE_DATA(leak) * self,
				 const FIXTURE_VARIANT(leak) * variant)
{
	int err;

	spin(IPI_ROUNDS);
	err = check_counts(_metadata, self->set);
	if (variant->placement == BELOW || err != -ESTALE)
		ASSERT_OK(err);
}

/* Ends perf's events, after which the set must count again. */
static void expect_recovery(struct __test_metadata *_metadata, FIXTURE_DATA(leak) * self,
			    const FIXTURE_VARIANT(leak) * variant)
{
	uint64_t loads = 0;
	int err;

	/* Only an event that may wait, and that would leak, may have been kept from counting. */
	spin(ROUNDS);
	ASSERT_EQ(sizeof(loads), read(self->loads, &loads, sizeof(loads)));
	if (variant->placement != PUSHED_UP)
		EXPECT_LT(0, loads);
	close(self->loads);
	if (self->filler >= 0)
		close(self->filler);

	if (self->set)
		err = upmc_reset(self->set);
	else
		err = open_set(self, variant);
	ASSERT_OK(err);
	ASSERT_OK(check_counts(_metadata, self->set));
}

TEST_F(leak, perf_starts_before_the_set_is_opened)
{
	int err;

	ASSERT_EQ(0, start_perf(self));
	err = open_set(self, variant);
	if (variant->placement != BELOW && (err == -EBUSY || err == -ENOSPC)) {
		self->set = NULL;
	} else {
		ASSERT_OK(err);
		expect_exact_or_lost(_metadata, self, variant);
	}
	expect_recovery(_metadata, self, variant);
}

TEST_F(leak, perf_starts_while_the_thread_runs)
{
	ASSERT_OK(open_set(self, variant));
	ASSERT_EQ(0, start_perf(self));
	expect_exact_or_lost(_metadata, self, variant);
	expect_recovery(_metadata, self, variant);
}

TEST_F(leak, perf_starts_while_the_thread_sleeps)
{
	ASSERT_OK(open_set(self, variant));
	/* The child shares our CPU, and so runs only once we wait for it. */
	ASSERT_EQ(0, reap(spawn(start_perf, self)));
	expect_exact_or_lost(_metadata, self, variant);
	expect_recovery(_metadata, self, variant);
}

/* The busy process, and so any event of its own, comes back to CPU 1 as we leave. */
TEST_F(leak, perf_starts_before_the_thread_comes_to_the_cpu)
{
	ASSERT_EQ(0, pin_thread(0, 1));
	ASSERT_OK(open_set(self, variant));
	ASSERT_EQ(0, start_perf(self));
	ASSERT_EQ(0, pin_thread(0, 0));
	expect_exact_or_lost(_metadata, self, variant);
	expect_recovery(_metadata, self, variant);
}

TEST_F(leak, perf_starts_and_stops_between_two_reads)
{
	ASSERT_OK(open_set(self, variant));
	ASSERT_EQ(0, start_perf(self));
	spin(ROUNDS);
	ASSERT_EQ(0, ioctl(self->loads, PERF_EVENT_IOC_DISABLE, 0));
	expect_exact_or_lost(_metadata, self, variant);
	expect_recovery(_metadata, self, variant);
}

/* A reset forgets the loss, but its cause is still there. */
TEST_F(leak, the_set_is_reset_while_perf_counts)
{
	int err;

	ASSERT_OK(open_set(self, variant));
	ASSERT_EQ(0, start_perf(self));
	spin(IPI_ROUNDS);
	err = upmc_reset(self->set);
	if (variant->placement == BELOW || (err != -ESTALE && err != -EBUSY))
		ASSERT_OK(err);
	expect_exact_or_lost(_metadata, self, variant);
	expect_recovery(_metadata, self, variant);
}

TEST_HARNESS_MAIN
