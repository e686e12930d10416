// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* What opening and closing a set cost on each back end, beside perf with its pages mapped. */
#include "machine.h"
#include "peer.h"
#include "ruler.h"

#define REPEATS 10
#define LAYOUTS 15

static const struct contest {
	unsigned int nr;
	const char *events;
	double target; /* for the module, as a ratio to the peer */
} contests[] = {
	{ 1, "cycles", 1.25 },
	{ 4, UPMC_FOUR, 0.30 },
};

/* Each side runs in a process of its own, and leaves its figure here. */
static struct {
	double module, perf_backend, peer;
} * found;

/*
 * Mapping and unmapping a page takes thousands of instructions more where it splits a node of the
 * kernel's tree of mappings. That depends on how many the process has, so this is the median over
 * several numbers of them.
 */
#define COST_OVER_LAYOUTS(...)                                                             \
	({                                                                                 \
		double layouts_[LAYOUTS];                                                  \
		for (int i_ = 0; i_ < LAYOUTS; i_++) {                                     \
			layouts_[i_] = COST(REPEATS, __VA_ARGS__);                         \
			if (mmap(NULL, 1, PROT_READ, MAP_SHARED | MAP_ANONYMOUS, -1, 0) == \
			    MAP_FAILED)                                                    \
				err(1, "mmap");                                            \
		}                                                                          \
		qsort(layouts_, LAYOUTS, sizeof(double), ruler_compare);                   \
		layouts_[LAYOUTS / 2];                                                     \
	})

static void open_and_close(const char *events, uint32_t backend)
{
	const struct upmc_opts opts = { sizeof(opts), .backend = backend };
	struct upmc_set *set;

	if (upmc_open(&set, events, &opts))
		errx(1, "%s", upmc_errmsg());
	upmc_close(set);
}

static int time_module(void *arg)
{
	const struct contest *contest = arg;

	found->module = COST_OVER_LAYOUTS(open_and_close(contest->events, UPMC_BACKEND_MODULE));
	return 0;
}

static int time_perf_backend(void *arg)
{
	const struct contest *contest = arg;

	found->perf_backend = COST_OVER_LAYOUTS(open_and_close(contest->events, UPMC_BACKEND_PERF));
	return 0;
}

static int time_peer(void *arg)
{
	const struct contest *contest = arg;
	struct group group;

	found->peer = COST_OVER_LAYOUTS(group_open(&group, contest->nr), group_close(&group));
	return 0;
}

/* The peer and the perf back end run on a kernel without the module. */
static int run_contest(void *contest)
{
	if (reap(spawn(time_module, contest)))
		return 1;
	/* The last references to the module are dropped a little after its users have gone. */
	sleep(1);
	return try_unload_module() || reap(spawn(time_peer, contest)) ||
	       reap(spawn(time_perf_backend, contest)) || try_load_module();
}

static bool report(const struct contest *contest)
{
	bool met;

	printf("%u event%s; the peer is perf with its pages mapped\n", contest->nr,
	       contest->nr > 1 ? "s" : "");
	report_ratio_heading();
	met = report_ratio("open to close", found->module, found->peer, contest->target);
	printf("%-36s %9.0f %9.0f %7.3f\n\n", "  on the perf back end", found->perf_backend,
	       found->peer, found->perf_backend / found->peer);
	return met;
}

int main(void)
{
	bool met = true;

	found = mmap(NULL, sizeof(*found), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1,
		     0);
	if (found == MAP_FAILED)
		err(1, "mmap");
	for (size_t i = 0; i < sizeof(contests) / sizeof(*contests); i++) {
		void *contest = (void *)&contests[i];

		fflush(stdout);
		if (run_contest(contest))
			return 1;
		met &= report(contest);
	}
	return !met;
}
