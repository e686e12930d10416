// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <errno.h>
#include <sys/param.h>
#include <sys/wait.h>
#include <unistd.h>

#include "asm/pair.h"
#include "util.h"

/* 2N copies are to fit the caches of decoded instructions, of which the smaller hold 1,500. */
#define MAX_CHOSEN_COPIES 512
#define MAX_CHOSEN_BYTES 2048

/* Long beside the reads around a sample, and short enough that most samples see no interrupt. */
#define SAMPLE_NS 50000
#define MAX_CALLS 4096
#define TRIES 5

/* If each copy made a process, and each of those went on to the next copy, they would never end. */
static int check_alone(pid_t self)
{
	if (getpid() != self)
		_exit(EXIT_FAILURE);
	if (waitpid(-1, NULL, WNOHANG | __WALL) < 0 && errno == ECHILD)
		return 0;
	return fail("the code or its set-up starts a process, which cannot be measured this way");
}

/* Noise only adds, so the quickest try is the best. The first also loads the caches. */
static uint64_t least_ns(struct routine *routine, size_t nr_calls)
{
	uint64_t least = UINT64_MAX;

	for (int attempt = 0; attempt < TRIES; attempt++) {
		uint64_t start = clock_ns(CLOCK_MONOTONIC), ns;

		for (size_t i = 0; i < nr_calls; i++)
			routine_call(routine, 0);
		ns = clock_ns(CLOCK_MONOTONIC) - start;
		least = MIN(least, ns);
	}
	return least;
}

static int try_copies(const struct snippet *snippet, size_t nr_copies, uint64_t *ns)
{
	struct routine routine;
	pid_t self = getpid();
	int status = routine_build(&routine, snippet, nr_copies);

	if (status)
		goto free;
	routine_call(&routine, 0);
	status = check_alone(self);
	if (!status)
		*ns = least_ns(&routine, 1);
free:
	routine_free(&routine);
	return status;
}

/* The set-up first runs alone and then with one copy, so that a message can blame the right one. */
static int choose_copies(struct pair *pair, const struct snippet *snippet, size_t given)
{
	size_t most = MIN(MAX_CHOSEN_COPIES, MAX_CHOSEN_BYTES / piece_size(&snippet->code));
	uint64_t init_ns, ns;

	if (try_copies(snippet, 0, &init_ns) || try_copies(snippet, 1, &ns))
		return EXIT_FAILURE;
	pair->nr_copies = given ?: 1;
	if (given)
		return 0;
	/* Slow code needs few copies, unless they are to stand out from a slow set-up. */
	while (pair->nr_copies < most && ns < 2 * init_ns + SAMPLE_NS) {
		pair->nr_copies = MIN(2 * pair->nr_copies, most);
		if (try_copies(snippet, pair->nr_copies, &ns))
			return EXIT_FAILURE;
	}
	return 0;
}

int pair_build(struct pair *pair, const struct snippet *snippet, size_t nr_copies)
{
	*pair = (struct pair){ .nr_calls = 1 };
	if (choose_copies(pair, snippet, nr_copies))
		return EXIT_FAILURE;
	if (routine_build(&pair->shorter, snippet, pair->nr_copies))
		return EXIT_FAILURE;
	if (routine_build(&pair->longer, snippet, 2 * pair->nr_copies))
		return EXIT_FAILURE;
	while (pair->nr_calls < MAX_CALLS && least_ns(&pair->longer, pair->nr_calls) < SAMPLE_NS)
		pair->nr_calls *= 2;
	return 0;
}

void pair_free(struct pair *pair)
{
	routine_free(&pair->shorter);
	routine_free(&pair->longer);
}
