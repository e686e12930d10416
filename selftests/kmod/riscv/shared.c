// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Sets on the fixed counters, which they share with each other and with perf. */
#include <kselftest_harness.h>

#include "riscv.h"

/* Far more than the kernel does for one thread while another spins for this long. */
#define FOREIGN_ROUNDS 80000UL
#define FOREIGN (FOREIGN_ROUNDS * SPIN_LENGTH)

static int spin_and_end(void *unused)
{
	spin(FOREIGN_ROUNDS);
	return 0;
}

/* What a meter counts while another process spins. */
static uint64_t count_foreign_work(meter *read, void *source)
{
	uint64_t before = read(source);

	reap(spawn(spin_and_end, NULL));
	return read(source) - before;
}

FIXTURE(fixed)
{
	struct upmc_set *set;
};

static FIXTURE_SETUP(fixed)
{
	ASSERT_EQ(0, pin_thread(0, 0));
	settle();
	ASSERT_OK(upmc_open(&self->set, "instructions:uk,cycles:uk", &on_module));
	ASSERT_EQ(INSTRET, self->set->page->index[0]);
	ASSERT_EQ(CYCLE, self->set->page->index[1]);
}

static FIXTURE_TEARDOWN(fixed)
{
	upmc_close(self->set);
}

static uint64_t raw_cycles(void *set)
{
	return upmc_cycles_raw(set);
}

TEST_F(fixed, a_thread_counts_its_own_work_alone)
{
	EXPECT_COUNT(count_loop(set_total, self->set), LOOP);
	EXPECT_GT(FOREIGN / 10, count_foreign_work(set_total, self->set));
	EXPECT_PLAUSIBLE_CYCLES(count_loop(raw_cycles, self->set), LOOP);
	EXPECT_GT(FOREIGN / GUEST_OR_BOARD(10, 4), count_foreign_work(raw_cycles, self->set));
}

TEST_F(fixed, a_stopped_set_stands_still)
{
	uint64_t total, cycles, sum = 0;
	struct upmc_mark mark;

	spin(ROUNDS);
	ASSERT_OK(upmc_stop(self->set));
	total = set_total(self->set);
	cycles = upmc_cycles_raw(self->set);
	EXPECT_LE(LOOP, total);
	ASSERT_OK(upmc_begin(self->set, &mark, 1));
	EXPECT_EQ(0, count_foreign_work(set_total, self->set));
	ASSERT_OK(upmc_end(self->set, &mark, &sum, 1));
	EXPECT_EQ(0, sum);
	EXPECT_EQ(cycles, upmc_cycles_raw(self->set));

	spin(FOREIGN_ROUNDS);
	ASSERT_OK(upmc_start(self->set));
	EXPECT_BETWEEN(total, set_total(self->set), total + FOREIGN / 10);
	ASSERT_OK(upmc_reset(self->set));
	EXPECT_GT(total, set_total(self->set));
}

TEST_F(fixed, sets_of_a_thread_and_of_its_cpu_share_the_counter)
{
	struct upmc_set *second, *cpu;

	ASSERT_OK(upmc_open(&second, "instructions:uk", &on_module));
	ASSERT_OK(open_cpu_set(&cpu, "instructions:uk", 0, 0));
	EXPECT_EQ(INSTRET, second->page->index[0]);
	EXPECT_COUNT(count_loop(set_total, second), LOOP);
	EXPECT_COUNT(count_loop(set_total, cpu), LOOP);
	EXPECT_LE(FOREIGN, count_foreign_work(set_total, cpu));

	ASSERT_OK(upmc_stop(second));
	ASSERT_OK(upmc_reset(cpu));
	EXPECT_COUNT(count_loop(set_total, self->set), LOOP);
	upmc_close(second);
	upmc_close(cpu);
	EXPECT_COUNT(count_loop(set_total, self->set), LOOP);
}

TEST_F(fixed, a_timed_collection_ends)
{
	struct kept kept = {};
	uint64_t instructions;

	ASSERT_OK(upmc_collect(self->set, stretched(2000), keep_result, &kept));
	instructions = spin_for(stretched(20000000));
	ASSERT_OK(await_collection(self->set));
	EXPECT_BETWEEN(instructions / 20, kept.values[0], instructions / 5);
	EXPECT_EQ(kept.values[0], set_total(self->set));
}

#define MAX_EVENTS 32

static uint64_t page_total(void *arg)
{
	const volatile struct perf_event_mmap_page *page = arg;
	uint32_t sequence;
	uint64_t total;

	do {
		sequence = page->lock;
		total = page->offset + bare_instructions(NULL);
	} while (page->lock != sequence);
	return total;
}

FIXTURE(beside)
{
	int fd; /* perf's event on the fixed counter */
	struct perf_event_mmap_page *page;
};

FIXTURE_VARIANT(beside)
{
	pid_t pid;
	int cpu;
};

FIXTURE_VARIANT_ADD(beside, thread){ 0, -1 };
FIXTURE_VARIANT_ADD(beside, cpu){ -1, 0 };

/* The firmware fills the programmable counters first. */
static FIXTURE_SETUP(beside)
{
	ASSERT_EQ(0, pin_thread(0, 0));
	settle();
	for (int i = 0; i < MAX_EVENTS; i++) {
		self->fd = open_pinned(variant->pid, variant->cpu, false);
		ASSERT_LE(0, self->fd);
		self->page = mmap(NULL, getpagesize(), PROT_READ, MAP_SHARED, self->fd, 0);
		ASSERT_NE(MAP_FAILED, self->page);
		if (self->page->index == INSTRET + 1)
			return;
	}
	ASSERT_TRUE(false) TH_LOG("perf never used the fixed counter");
}

static FIXTURE_TEARDOWN(beside)
{
}

TEST_F(beside, perf_counts_on_while_a_set_comes_and_goes)
{
	for (int round = 0; round < 2; round++) {
		uint64_t before = perf_total(&self->fd), foreign;
		struct upmc_set *set;

		ASSERT_OK(upmc_open(&set, "instructions:uk", &on_module));
		EXPECT_EQ(INSTRET, set->page->index[0]);
		EXPECT_BETWEEN(before + 1, perf_total(&self->fd), before + FOREIGN / 2);
		EXPECT_COUNT(count_loop(set_total, set), LOOP);
		EXPECT_COUNT(count_loop(perf_total, &self->fd), LOOP);
		EXPECT_COUNT(count_loop(page_total, self->page), LOOP);
		before = page_total(self->page);
		EXPECT_BETWEEN(before, perf_total(&self->fd), before + LOOP);

		foreign = count_foreign_work(perf_total, &self->fd);
		EXPECT_EQ(variant->cpu >= 0, foreign >= FOREIGN);
		EXPECT_GT(FOREIGN / 10, count_foreign_work(set_total, set));

		before = perf_total(&self->fd);
		upmc_close(set);
		EXPECT_BETWEEN(before + 1, perf_total(&self->fd), before + FOREIGN / 2);
		EXPECT_COUNT(count_loop(perf_total, &self->fd), LOOP);
		EXPECT_COUNT(count_loop(page_total, self->page), LOOP);
	}
}

/* Perf takes the counter from user mode when its event is unmapped or closed. */
TEST_F(beside, the_end_of_perfs_event_leaves_the_set_alone)
{
	struct upmc_set *set;

	ASSERT_OK(upmc_open(&set, "instructions:uk", &on_module));
	munmap(self->page, getpagesize());
	EXPECT_COUNT(count_loop(set_total, set), LOOP);
	close(self->fd);
	EXPECT_COUNT(count_loop(set_total, set), LOOP);
	upmc_close(set);
	EXPECT_EQ(-SIGILL, try_bare(0));
}

TEST_F(beside, a_second_perf_event_does_not_get_the_shared_counter)
{
	struct upmc_set *set;
	int second;

	ASSERT_OK(upmc_open(&set, "instructions:uk", &on_module));
	second = open_pinned(variant->pid, variant->cpu, false);
	EXPECT_EQ(0, perf_total(&second));
	EXPECT_COUNT(count_loop(perf_total, &self->fd), LOOP);
}

/* Perf's interrupt stops all of its counters for a moment, and would stop a shared one too. */
TEST_F(fixed, a_sampling_event_takes_nothing_from_the_count)
{
	struct perf_event_attr attr = { .size = sizeof(attr),
					.config = PERF_COUNT_HW_CPU_CYCLES,
					.sample_period = 50000,
					.pinned = 1 };
	uint64_t before[2], after[2];
	int sampler;

	if (!boot_is("exact") && !boot_is("plain-fixed"))
		SKIP(return, "it needs a guest that can sample cycles");
	sampler = open_perf_event(&attr, 0, -1, -1);
	ASSERT_LE(0, sampler);
	for (int i = 0; i < 6; i++)
		ASSERT_LE(0, open_pinned(0, -1, false));
	ASSERT_OK(upmc_read(self->set, before, 2));
	spin(4000);
	ASSERT_OK(upmc_read(self->set, after, 2));
	/* Perf has no event on the cycle counter, and in a guest a cycle is an instruction. */
	EXPECT_EQ(after[1] - before[1], after[0] - before[0]);
	EXPECT_LT(4000 * SPIN_LENGTH + 10 * 1000, after[0] - before[0]);
}

/* Where the fixed counter has a filter, the firmware would set it for perf's event. */
TEST_F(fixed, a_perf_event_for_user_mode_does_not_filter_the_count)
{
	uint64_t before;

	for (int i = 0; i < MAX_EVENTS; i++)
		open_pinned(0, -1, true);
	before = set_total(self->set);
	for (int i = 0; i < 1000; i++)
		getppid();
	EXPECT_LT(100 * 1000, set_total(self->set) - before);
	EXPECT_COUNT(count_loop(set_total, self->set), LOOP);
}

TEST(a_filter_on_the_fixed_counter_gives_way_unless_it_is_pinned)
{
	struct upmc_set *set;
	int last = -1;
	pid_t rival;

	if (!boot_is("exact"))
		SKIP(return, "it needs the guest whose fixed counters have a filter");
	for (int i = 0; i < 7; i++)
		last = neighbour_open(NEIGHBOUR_PINNED, 0, -1);
	/* A switch during an attempt must not find a counter withheld, and cost an event its place. */
	rival = spawn(hog, NULL);
	for (int i = 0; i < 200; i++) {
		EXPECT_ERROR(upmc_open(&set, "instructions:uk", &on_module), EBUSY, "pinned");
		EXPECT_ERROR(upmc_open_cycles(true), EBUSY, "mode filter");
		ASSERT_NE(0, perf_total(&last));
	}
	kill_and_reap(rival);
	EXPECT_COUNT(count_loop(perf_total, &last), LOOP);

	close(last);
	last = neighbour_open(0, 0, -1);
	ASSERT_NE(0, perf_total(&last));
	ASSERT_OK(upmc_open(&set, "instructions:uk", &on_module));
	EXPECT_EQ(INSTRET, set->page->index[0]);
	EXPECT_COUNT(count_loop(set_total, set), LOOP);
}

TEST_HARNESS_MAIN
