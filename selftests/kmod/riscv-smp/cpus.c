// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The fixed counters and user access on two CPUs: through migration, idle and hotplug. */
#include <pthread.h>

#include <kselftest_harness.h>

#include "kmod/riscv/riscv.h"

#define MOVES 20
/* More than the kernel takes to move a thread, or to put it to sleep and wake it. */
#define MOST_IN_KERNEL 300000

#define IDLE_USAGE "/sys/devices/system/cpu/cpu%d/cpuidle/state1/usage"

FIXTURE(cpus)
{
	struct upmc_set *set;
};

static FIXTURE_SETUP(cpus)
{
	ASSERT_EQ(0, pin_thread(0, 0));
	settle();
}

static FIXTURE_TEARDOWN(cpus)
{
	if (has_hotplug())
		EXPECT_EQ(0, set_cpu_online(1, true));
	EXPECT_EQ(0, write_setting(SYSCTL_USER_ACCESS, 1));
	EXPECT_EQ(0, upmc_open_cycles(false));
}

static long times_powered_down(int cpu)
{
	char path[sizeof(IDLE_USAGE) + 10];
	long usage = 0;

	snprintf(path, sizeof(path), IDLE_USAGE, cpu);
	read_setting(path, &usage);
	return usage;
}

static void idle(struct __test_metadata *_metadata, int cpu)
{
	long before = times_powered_down(cpu);

	usleep(50000);
	/* The count rises when the CPU wakes. */
	ASSERT_EQ(0, pin_thread(0, cpu));
	ASSERT_EQ(0, pin_thread(0, 0));
	if (boot_is("deep-idle"))
		EXPECT_LT(before, times_powered_down(cpu));
}

static int spin_on_cpu_1(void *unused)
{
	return pin_thread(0, 1) || hog(NULL);
}

/* The two CPUs' counters are far apart, and one of them also counts a rival. */
TEST_F(cpus, an_interval_follows_its_thread)
{
	pid_t rival = spawn(spin_on_cpu_1, NULL);

	ASSERT_OK(upmc_open(&self->set, "instructions:uk", &on_module));
	usleep(20000);
	for (int i = 1; i <= MOVES; i++) {
		struct upmc_mark mark;
		uint64_t count = 0;

		ASSERT_OK(upmc_begin(self->set, &mark, 1));
		spin(ROUNDS);
		ASSERT_EQ(0, pin_thread(0, i % 2));
		spin(ROUNDS);
		ASSERT_OK(upmc_end(self->set, &mark, &count, 1));
		EXPECT_BETWEEN(2 * LOOP, count, 2 * LOOP + MOST_IN_KERNEL);
		EXPECT_COUNT(count_loop(set_total, self->set), LOOP);
	}
	kill_and_reap(rival);
}

static void expect_cpu_set_goes_on(struct __test_metadata *_metadata, struct upmc_set *set,
				   uint64_t before)
{
	EXPECT_BETWEEN(before, set_total(set), before + 1000000000);
	ASSERT_EQ(0, pin_thread(0, 1));
	EXPECT_COUNT(count_loop(set_total, set), LOOP);
	ASSERT_EQ(0, pin_thread(0, 0));
}

static void take_cpu_1_off_and_on(struct __test_metadata *_metadata)
{
	ASSERT_EQ(0, set_cpu_online(1, false));
	ASSERT_EQ(0, set_cpu_online(1, true));
}

TEST_F(cpus, cpu_sets_go_on_after_idle_and_hotplug)
{
	static const char *const events[] = { "instructions:uk", "instructions" };

	NEED_HOTPLUG();
	for (int i = 0; i < 2 && counts_user_mode(events[i], &on_module); i++) {
		uint64_t before;

		ASSERT_OK(open_cpu_set(&self->set, events[i], 1, 0));
		expect_cpu_set_goes_on(_metadata, self->set, 0);
		before = set_total(self->set);
		idle(_metadata, 1);
		expect_cpu_set_goes_on(_metadata, self->set, before);
		before = set_total(self->set);
		take_cpu_1_off_and_on(_metadata);
		expect_cpu_set_goes_on(_metadata, self->set, before);
		upmc_close(self->set);
	}
}

static uint64_t instructions_of_cpu_1(void)
{
	uint64_t count;

	pin_thread(0, 1);
	count = bare_instructions(NULL);
	pin_thread(0, 0);
	return count;
}

TEST_F(cpus, open_cycles_go_on_after_idle_and_hotplug)
{
	uint64_t before;

	NEED_HOTPLUG();
	ASSERT_OK(upmc_open_cycles(true));
	before = instructions_of_cpu_1();
	idle(_metadata, 1);
	EXPECT_BETWEEN(before + 1, instructions_of_cpu_1(), before + 1000000000);
	EXPECT_EQ(0, try_bare(1));
	take_cpu_1_off_and_on(_metadata);
	EXPECT_BETWEEN(before + 1, instructions_of_cpu_1(), before + 2000000000);
	EXPECT_EQ(0, try_bare(1));
	EXPECT_EQ(0, try_bare(0));
}

/* The guest has six programmable counters, so the seventh event is on the shared one. */
TEST_F(cpus, perfs_event_on_a_shared_counter_goes_on_after_idle)
{
	uint64_t before;
	int fd = -1;

	ASSERT_OK(upmc_open_cycles(true));
	for (int i = 0; i < 7; i++) {
		int next = open_pinned(-1, 1, false);

		if (perf_total(&next))
			fd = next;
	}
	before = perf_total(&fd);
	idle(_metadata, 1);
	EXPECT_BETWEEN(before + 1, perf_total(&fd), before + 1000000000);
	ASSERT_EQ(0, pin_thread(0, 1));
	EXPECT_COUNT(count_loop(perf_total, &fd), LOOP);
}

TEST_F(cpus, a_cpu_that_comes_online_follows_the_mode)
{
	NEED_HOTPLUG();
	for (int on = 1; on >= 0; on--) {
		ASSERT_EQ(0, set_cpu_online(1, false));
		ASSERT_OK(upmc_open_cycles(on));
		ASSERT_EQ(0, set_cpu_online(1, true));
		EXPECT_EQ(on ? 0 : -SIGILL, try_bare(1));
	}
}

/* A thread that reads without a pause on CPU 1, while the test works on CPU 0. */
struct reader {
	const char *events;
	const struct upmc_opts *opts;
	struct upmc_set *_Atomic set;
	_Atomic bool over;
	_Atomic unsigned long reads, mistakes;
	pthread_t thread;
};

static void *keep_reading(void *arg)
{
	struct reader *reader = arg;
	struct upmc_set *set;
	uint64_t last = 0;

	if (pin_thread(0, 1) || upmc_open(&set, reader->events, reader->opts))
		abort();
	reader->set = set;
	while (!reader->over) {
		uint64_t total = 0;

		if (upmc_read(set, &total, 1) || total < last || total > last + 1000000000)
			reader->mistakes++;
		last = total;
		reader->reads++;
	}
	upmc_close(set);
	return NULL;
}

/* Lets the reader go on, and so be at another instruction when the next disturbance comes. */
static void await_reads(const struct reader *reader)
{
	unsigned long seen = reader->reads;

	while (reader->reads < seen + 2)
		usleep(37);
}

static void start_reader(struct reader *reader)
{
	if (pthread_create(&reader->thread, NULL, keep_reading, reader))
		abort();
	await_reads(reader);
}

static unsigned long end_reader(struct reader *reader)
{
	reader->over = true;
	pthread_join(reader->thread, NULL);
	return reader->mistakes;
}

TEST_F(cpus, a_reader_keeps_its_access_through_the_sysctl_and_perfs_mappings)
{
	struct reader reader = { .events = "instructions:uk", .opts = &on_module };

	start_reader(&reader);
	for (int i = 0; i < 12; i++) {
		int fd;

		ASSERT_EQ(0, write_setting(SYSCTL_USER_ACCESS, (i + 2) % 3));
		await_reads(&reader);
		fd = open_both_modes(0, -1);
		munmap(mmap(NULL, getpagesize(), PROT_READ, MAP_SHARED, fd, 0), getpagesize());
		close(fd);
		await_reads(&reader);
	}
	EXPECT_EQ(0, end_reader(&reader));
}

/* Perf takes the counter from user mode as it disables the event. */
TEST_F(cpus, another_thread_can_stop_a_perf_set_that_is_being_read)
{
	struct reader reader = { .events = "instructions:uk", .opts = &on_perf };

	start_reader(&reader);
	for (int i = 0; i < 200; i++) {
		spin(1 + i);
		ASSERT_OK(upmc_stop(reader.set));
		ASSERT_OK(upmc_start(reader.set));
		await_reads(&reader);
	}
	EXPECT_EQ(0, end_reader(&reader));
}

TEST_F(cpus, closing_a_perf_set_leaves_another_threads_readable)
{
	struct reader reader = { .events = "instructions:uk", .opts = &on_perf };

	start_reader(&reader);
	for (int i = 0; i < 5; i++) {
		ASSERT_OK(upmc_open(&self->set, reader.events, &on_perf));
		upmc_close(self->set);
		await_reads(&reader);
	}
	EXPECT_EQ(0, end_reader(&reader));
}

TEST_HARNESS_MAIN
