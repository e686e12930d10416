// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* A worker: uses two sets in every way that a program can. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include <upmc/collect.h>

#include "machine.h"
#include "mix.h"
#include "workload.h"

static struct slot slots[2];
struct slot *slot = slots;

static void pause_set(void)
{
	uint64_t totals[NR_EVENTS];

	REQUIRE_OK(upmc_stop(slot->set));
	if (read_totals(totals)) {
		nap(2000);
		require_totals(totals, "had");
	}
	REQUIRE_OK(upmc_start(slot->set));
}

static void run_thread(void *(*fn)(void *), void (*meanwhile)(void))
{
	uint64_t stream = draw_bits();
	pthread_t thread;

	REQUIRE(!pthread_create(&thread, NULL, fn, &stream), "no thread");
	if (meanwhile)
		meanwhile();
	pthread_join(thread, NULL);
}

static void *read_often(void *unused)
{
	uint64_t totals[NR_EVENTS];
	int i;

	for (i = 0; i < 10; i++)
		read_totals(totals);
	return NULL;
}

/* The totals that the other thread gets must fit between those that the owner reads. */
static void read_elsewhere(void)
{
	uint64_t totals[NR_EVENTS];

	run_thread(read_often, measure_some);
	read_totals(totals);
}

static void *open_and_measure(void *stream)
{
	choose_stream(*(uint64_t *)stream);
	if (open_slot())
		measure_some();
	return NULL;
}

static void outlive_owner(void)
{
	uint64_t totals[NR_EVENTS];

	close_slot();
	run_thread(open_and_measure, NULL);
	if (slot->set && read_totals(totals))
		require_totals(totals, "its thread left");
	close_slot();
}

static void keep_result(const struct upmc_collection *result, void *where)
{
	*(const struct upmc_collection **)where = result;
}

static bool begin_collection(uint64_t usec, const struct upmc_collection **result)
{
	int status = upmc_collect(slot->set, usec, keep_result, result);

	memset(slot->last, 0, sizeof(slot->last));
	/* The workers share one user's budget of timers. */
	return status != -EAGAIN && sound(status);
}

static void collect(void)
{
	struct pollfd done = { .fd = upmc_collect_fd(slot->set), .events = POLLIN };
	const struct upmc_collection *result = NULL;
	uint64_t counts[NR_EVENTS], usec = 200 + draw(3000);

	if (!begin_collection(usec, &result))
		return;
	/* The timer may stop the counters anywhere in this. */
	sound(measure_oracle(slot->set, draw(1000), counts, 1));
	if (one_in(4)) {
		REQUIRE_OK(upmc_collect_cancel(slot->set, &result));
	} else {
		REQUIRE(poll(&done, 1, 60000) == 1, "a collection did not end");
		REQUIRE(upmc_collect_poll(slot->set) == 1, "no result: %s", upmc_errmsg());
		REQUIRE(result->elapsed_ns >= usec * 1000, "a collection ended early");
	}
	if (sound(result->error))
		require_totals(result->values, "collected");
	REQUIRE_OK(upmc_start(slot->set));
}

/* A second mapping of the page moves, outlives the set, and must then refuse every read. */
static void remap(void)
{
	size_t size = getpagesize();
	void *place = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	struct upmc_abi_page *page;

	page = mmap(NULL, size, PROT_READ, MAP_SHARED, upmc_collect_fd(slot->set), 0);
	REQUIRE(page != MAP_FAILED, "mmap: %m");
	page = mremap(page, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, place);
	REQUIRE(page == place, "mremap: %m");
	if (one_in(2)) {
		close_slot();
		REQUIRE(page->head != page->tail, "the page of a closed set still reads as sound");
	}
	munmap(page, size);
}

/* The child's first steps. It leaves its own set open, for the kernel to clean up. */
static void start_afresh(void *stream)
{
	uint64_t total;

	REQUIRE(upmc_read(slot->set, &total, 1) == -ECHILD, "a child read its parent's set");
	close_slot();
	open_and_measure(stream);
}

static int child_exits(void *stream)
{
	start_afresh(stream);
	return 0;
}

static int child_executes(void *stream)
{
	start_afresh(stream);
	if (slot->set && one_in(2))
		fcntl(upmc_collect_fd(slot->set), F_SETFD, 0);
	execl("/proc/self/exe", "mix", AFTER_EXEC, NULL);
	err(1, "exec");
}

void work_after_exec(void)
{
	uint64_t stream = 0;

	open_and_measure(&stream);
}

static int child_lingers(void *stream)
{
	static const struct upmc_collection *result;

	start_afresh(stream);
	if (slot->set && one_in(2) && begin_collection(200 + draw(20000), &result))
		pause();
	while (slot->set && measure_once())
		;
	return pause();
}

static void run_child(int (*fn)(void *stream), int expected)
{
	uint64_t stream = draw_bits();
	pid_t child = spawn(fn, &stream);
	int status;

	measure_some();
	if (expected == -SIGKILL) {
		nap(20000);
		kill(child, SIGKILL);
	}
	status = reap(child);
	REQUIRE(status == expected, "a child ended with %d (a signal, if negative)", status);
}

static void fork_child(void)
{
	run_child(child_exits, 0);
}

static void exec_child(void)
{
	run_child(child_executes, 0);
}

static void kill_child(void)
{
	run_child(child_lingers, -SIGKILL);
}

/* Lets go of the module, so that it can be unloaded. */
static void rest(void)
{
	for (slot = slots; slot < slots + LENGTH(slots); slot++)
		close_slot();
	nap(10000);
}

const struct action work[] = {
	{ "measure", measure_many, NULL, 200 },
	{ "close", close_slot, NULL, 20 },
	{ "reset", reset_slot, NULL, 10 },
	{ "stop", pause_set, NULL, 10 },
	{ "collect", collect, NULL, 20 },
	{ "munmap", remap, NULL, 5 },
	{ "read from another thread", read_elsewhere, NULL, 4 },
	{ "thread exit", outlive_owner, NULL, 2 },
	{ "fork", fork_child, NULL, 2 },
	{ "exec", exec_child, NULL, 1 },
	{ "kill -9", kill_child, NULL, 2 },
	{ "rest", rest, NULL, 5 },
	{},
};

/* Any action that nobody has taken yet comes first, so that even a short run has them all. */
static unsigned int pick_work(void)
{
	unsigned int i, total = 0, lot;

	for (i = 0; work[i].name; i++)
		total += work[i].pace;
	lot = draw(total);
	for (i = 0; work[i].name; i++)
		if (!board->worked[i])
			return i;
	for (i = 0; lot >= work[i].pace; i++)
		lot -= work[i].pace;
	return i;
}

void work_until_goal(void)
{
	while (!goal_reached()) {
		unsigned int i;

		slot = &ANY_OF(slots);
		if (!slot->set && !open_slot()) {
			rest();
			continue;
		}
		i = pick_work();
		board->worked[i]++;
		work[i].act();
	}
}
