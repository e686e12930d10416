// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Sets of one to four events beside each way in which people use perf, whichever comes first. */
#include <pthread.h>
#include <sys/mman.h>

#include "kmod/x86/pmu.h"

#define MEASUREMENTS 24
#define MAX_ROUNDS 600
#define MAX_FDS 32
#define BUFFER_PAGES 17

/* How an event is opened. But for a mapped one, another task opens it, as the perf tool does. */
#define PINNED (1U << 0)
#define SAMPLED (1U << 1)
#define THROTTLED (1U << 2)
#define MAPPED (1U << 3)
#define EVERY_CPU (1U << 4)
#define GROUPED (1U << 5) /* with the first event */
#define INHERITED (1U << 6) /* by a second thread, which is kept busy */
#define STRANGER (1U << 7) /* on a busy process that has no set */

enum what {
	END,
	CYCLES,
	INSTRUCTIONS,
	BRANCHES,
	MISSES,
	TIED
};

struct event {
	enum what what;
	unsigned int how;
};

struct opened {
	struct event event;
	pid_t pid;
	int cpu, leader, fd;
	void *buffer;
	struct neighbour_count first;
};

FIXTURE(beside)
{
	struct opened opened[MAX_FDS];
	unsigned int nr, all_hows;
	pid_t stranger;
	pthread_t sibling;
	volatile bool busy;
};

/* clang-format off */
#define STAT(how) { CYCLES, how }, { INSTRUCTIONS, how }, { BRANCHES, how }, { MISSES, how }

FIXTURE_VARIANT(beside) { struct event events[14]; };

FIXTURE_VARIANT_ADD(beside, nothing) {};
FIXTURE_VARIANT_ADD(beside, a_reader) { { { INSTRUCTIONS, MAPPED } } };
FIXTURE_VARIANT_ADD(beside, a_cycle_reader) { { { CYCLES, MAPPED } } };
FIXTURE_VARIANT_ADD(beside, record) { { { CYCLES, SAMPLED } } };
FIXTURE_VARIANT_ADD(beside, record_all) { { { CYCLES, SAMPLED | EVERY_CPU } } };
FIXTURE_VARIANT_ADD(beside, throttled) { { { CYCLES, SAMPLED | THROTTLED } } };
FIXTURE_VARIANT_ADD(beside, stat) { { STAT(0) } };
FIXTURE_VARIANT_ADD(beside, stat_all) { { STAT(EVERY_CPU) } };
FIXTURE_VARIANT_ADD(beside, stat_all_and_a_reader) { { STAT(EVERY_CPU), { CYCLES, MAPPED } } };
FIXTURE_VARIANT_ADD(beside, stat_of_two_threads) { { STAT(INHERITED), { BRANCHES, INHERITED } } };
FIXTURE_VARIANT_ADD(beside, stat_of_a_stranger) { { STAT(STRANGER) } };
FIXTURE_VARIANT_ADD(beside, thirteen_events) {
	{ STAT(EVERY_CPU), STAT(EVERY_CPU), STAT(0), { CYCLES, SAMPLED } } };
FIXTURE_VARIANT_ADD(beside, a_group) {
	{ { INSTRUCTIONS, 0 }, { BRANCHES, GROUPED }, { MISSES, GROUPED } } };
FIXTURE_VARIANT_ADD(beside, tied) { { { TIED, 0 } } };
FIXTURE_VARIANT_ADD(beside, tied_all) { { { TIED, EVERY_CPU }, { BRANCHES, EVERY_CPU } } };
FIXTURE_VARIANT_ADD(beside, pinned) { { { BRANCHES, PINNED } } };
FIXTURE_VARIANT_ADD(beside, pinned_all) { { { BRANCHES, PINNED | EVERY_CPU } } };
/* clang-format on */

static FIXTURE_SETUP(beside)
{
	for (const struct event *event = variant->events; event->what; event++)
		self->all_hows |= event->how;
	if (self->all_hows & STRANGER)
		self->stranger = spawn(hog, NULL);
}

static FIXTURE_TEARDOWN(beside)
{
	if (self->stranger)
		kill_and_reap(self->stranger);
}

static void *open_one(void *arg)
{
	/* AMD's takes a pair of counters, and Intel's can be on counter 1 alone. */
	const uint64_t configs[] = {
		[CYCLES] = PERF_COUNT_HW_CPU_CYCLES,
		[INSTRUCTIONS] = PERF_COUNT_HW_INSTRUCTIONS,
		[BRANCHES] = PERF_COUNT_HW_BRANCH_INSTRUCTIONS,
		[MISSES] = PERF_COUNT_HW_BRANCH_MISSES,
		[TIED] = is_amd() ? 0xff03 : 0x01c0,
	};
	struct opened *opened = arg;
	unsigned int how = opened->event.how;
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = opened->event.what == TIED ? PERF_TYPE_RAW : PERF_TYPE_HARDWARE,
		.config = configs[opened->event.what],
		.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
		.pinned = !!(how & PINNED),
		.inherit = !!(how & (INHERITED | STRANGER)),
		.exclude_kernel = !(how & (EVERY_CPU | SAMPLED)),
	};

	if (how & SAMPLED) {
		attr.sample_type = PERF_SAMPLE_IP;
		attr.freq = !(how & THROTTLED);
		attr.sample_period = attr.freq ? 4000 : 3000;
	}
	opened->fd = open_perf_event(&attr, opened->pid, opened->cpu, opened->leader);
	return NULL;
}

static void *keep_busy(void *busy)
{
	while (*(volatile bool *)busy)
		spin(10);
	return NULL;
}

static size_t buffer_size(const struct opened *opened)
{
	return (size_t)getpagesize() * (opened->event.how & SAMPLED ? BUFFER_PAGES : 1);
}

static void open_event(struct __test_metadata *_metadata, FIXTURE_DATA(beside) * self,
		       const struct event *event, int cpu)
{
	struct opened *opened = &self->opened[self->nr];
	pid_t pid = event->how & STRANGER ? self->stranger : getpid();
	pthread_t tool;

	*opened = (struct opened){
		.event = *event,
		.pid = cpu < 0 ? pid : -1,
		.cpu = cpu,
		.leader = event->how & GROUPED ? self->opened[0].fd : -1,
	};
	if (event->how & MAPPED) {
		open_one(opened);
	} else {
		ASSERT_EQ(0, pthread_create(&tool, NULL, open_one, opened));
		ASSERT_EQ(0, pthread_join(tool, NULL));
	}
	/* On a hybrid CPU, a raw event is for the big core. */
	if (opened->fd < 0 && event->what == TIED && cpu > 0)
		return;
	ASSERT_LE(0, opened->fd);
	if (event->how & (MAPPED | SAMPLED))
		ASSERT_NE(MAP_FAILED, opened->buffer = mmap(NULL, buffer_size(opened), PROT_READ,
							    MAP_SHARED, opened->fd, 0));
	self->nr++;
}

static void open_events(struct __test_metadata *_metadata, FIXTURE_DATA(beside) * self,
			const struct event *event)
{
	for (; event->what; event++) {
		open_event(_metadata, self, event, event->how & EVERY_CPU ? 0 : -1);
		if (event->how & EVERY_CPU)
			open_event(_metadata, self, event, 1);
	}
	self->busy = self->all_hows & INHERITED;
	if (self->busy)
		ASSERT_EQ(0, pthread_create(&self->sibling, NULL, keep_busy, (void *)&self->busy));
	usleep(5000);
}

static void close_events(FIXTURE_DATA(beside) * self)
{
	if (self->busy) {
		self->busy = false;
		pthread_join(self->sibling, NULL);
	}
	for (; self->nr; self->nr--) {
		struct opened *opened = &self->opened[self->nr - 1];

		if (opened->buffer)
			munmap(opened->buffer, buffer_size(opened));
		close(opened->fd);
	}
}

/* A perf event that cannot wait needs a general counter, and Intel's four are all the set's. */
static bool cannot_fit(const struct event *event, unsigned int nr_events)
{
	for (; event->what; event++)
		if (event->how & PINNED || (event->how & MAPPED && event->what == CYCLES))
			return nr_events == 4 && !is_amd();
	return false;
}

/* Measures across sleeps, migrations and perf's wipes. Returns the rounds spun, or 0 after a loss. */
static uint64_t measure(struct __test_metadata *_metadata, struct upmc_set *set)
{
	unsigned int nr = upmc_num_events(set), seed = nr;
	uint64_t first[FULL], counts[FULL], total = 0;
	struct upmc_set *software;

	if (upmc_read(set, first, nr))
		return 0;
	for (int i = 0; i < MEASUREMENTS; i++) {
		unsigned long rounds = 1 + rand_r(&seed) % MAX_ROUNDS;

		if (measure_spin(set, rounds, counts, nr))
			return 0;
		for (unsigned int j = 0; j < nr; j++)
			EXPECT_COUNT(counts[j], rounds * (j % 2 ? 1 : SPIN_LENGTH));
		total += rounds;
		usleep(700);
		if (i % 6 == 5)
			ASSERT_EQ(0, pin_thread(0, (i / 6 + 1) % 2));
		if (i % 16 == 8 && !upmc_open(&software, "page-faults", NULL))
			upmc_close(software);
	}
	if (upmc_read(set, counts, nr))
		return 0;
	EXPECT_LE(total * SPIN_LENGTH, counts[0] - first[0]);
	EXPECT_GT(total * SPIN_LENGTH + 100000, counts[0] - first[0]);
	return total;
}

/* No count of perf's is absurd, and one that it never multiplexed has all of the work. */
static void judge_perf(struct __test_metadata *_metadata, FIXTURE_DATA(beside) * self,
		       uint64_t rounds)
{
	for (const struct opened *one = self->opened; one < self->opened + self->nr; one++) {
		struct neighbour_count last;
		uint64_t count, running_ns;

		ASSERT_EQ(0, neighbour_read(one->fd, &last));
		count = last.value - one->first.value;
		running_ns = last.running_ns - one->first.running_ns;
		EXPECT_GT(2 * running_ns + 100000, count);
		if (one->event.how & (PINNED | MAPPED))
			EXPECT_LT(0, count);
		if (!rounds || one->event.what != INSTRUCTIONS || one->event.how & ~MAPPED ||
		    running_ns != last.enabled_ns - one->first.enabled_ns)
			continue;
		EXPECT_LE(rounds * SPIN_LENGTH, count);
		EXPECT_GT(rounds * SPIN_LENGTH + 100000, count);
	}
}

static void run(struct __test_metadata *_metadata, FIXTURE_DATA(beside) * self,
		const struct event *events, unsigned int nr, bool set_first)
{
	static const char *const lists[] = { "instructions", "instructions,branches",
					     "instructions,branches,instructions",
					     "instructions,branches,instructions,branches" };
	struct upmc_set *set;
	uint64_t rounds = 0;
	int err;

	ASSERT_EQ(0, pin_thread(0, 0));
	if (!set_first)
		open_events(_metadata, self, events);
	err = upmc_open(&set, lists[nr - 1], MODULE_OPTS());
	if (set_first)
		open_events(_metadata, self, events);
	for (unsigned int i = 0; i < self->nr; i++)
		ASSERT_EQ(0, neighbour_read(self->opened[i].fd, &self->opened[i].first));
	if (!err)
		rounds = measure(_metadata, set);
	EXPECT_TRUE(rounds || cannot_fit(events, nr))
	TH_LOG("%u events, opened %s: %s", nr, set_first ? "first" : "last", upmc_errmsg());
	spin(1);
	judge_perf(_metadata, self, rounds);
	upmc_close(set);
	close_events(self);
}

TEST_F_TIMEOUT(beside, a_set_is_exact, 100)
{
	for (unsigned int nr = 1; nr <= FULL; nr++) {
		run(_metadata, self, variant->events, nr, false);
		run(_metadata, self, variant->events, nr, true);
	}
}

TEST_HARNESS_MAIN
