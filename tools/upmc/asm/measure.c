// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Has the benchmark runner sample the routines in turn, so that they all meet the same machine. */
#include <unistd.h>

#include <upmc/events.h>

#include "asm/difference.h"
#include "asm/measure.h"
#include "asm/pair.h"
#include "util.h"

#define SAMPLES_PER_ROUND 5
/* A busy neighbour on the same core comes and goes, so the rounds should span a good part of a second. */
#define USUAL_ROUNDS 201
#define BUDGET_NS (2 * NSEC_PER_SEC)
/* Each job follows another at once, and has only its own routine to bring into the caches. */
#define WARM_UP_US 100

struct session {
	struct upmc_bench *bench;
	size_t nr_jobs, nr_rounds;
	struct pair code, chain;
	bool estimates;
};

static bool can_count_cycles(void)
{
	struct upmc_set *set;
	int err = upmc_open(&set, upmc_default_events(1), NULL);

	upmc_close(set);
	return !err;
}

static int sample(struct session *session, struct routine *routine, size_t nr_calls)
{
	char name[32];
	const struct upmc_job job =
		UPMC_JOB(name, .run = routine_call, .arg = routine, .batch = nr_calls);

	snprintf(name, sizeof(name), "asm %zu", session->nr_jobs++);
	if (upmc_bench_run(session->bench, &job))
		return fail("%s", upmc_errmsg());
	return 0;
}

static int sample_pair(struct session *session, struct pair *pair)
{
	if (sample(session, &pair->shorter, pair->nr_calls))
		return EXIT_FAILURE;
	return sample(session, &pair->longer, pair->nr_calls);
}

static bool has_enough(const struct session *session, size_t wanted, uint64_t start_ns)
{
	if (wanted)
		return session->nr_rounds == wanted;
	if (session->nr_rounds == USUAL_ROUNDS)
		return true;
	return clock_ns(CLOCK_MONOTONIC) - start_ns >= BUDGET_NS;
}

static int run_rounds(struct session *session, size_t wanted)
{
	uint64_t start_ns = clock_ns(CLOCK_MONOTONIC);

	do {
		if (sample_pair(session, &session->code))
			return EXIT_FAILURE;
		if (session->estimates && sample_pair(session, &session->chain))
			return EXIT_FAILURE;
		session->nr_rounds++;
	} while (!has_enough(session, wanted, start_ns));
	return 0;
}

/* Takes the two benchmarks of sample_pair(), and returns the one after them. */
static const struct upmc_benchmark *take_step(struct step *step, const struct upmc_benchmark *first)
{
	*step = (struct step){ .shorter = first, .longer = first->next };
	return step->longer->next;
}

static struct round *find_rounds(const struct session *session, const struct upmc_benchmark *next)
{
	struct round *rounds = must(calloc(session->nr_rounds, sizeof(*rounds)));

	for (size_t i = 0; i < session->nr_rounds; i++) {
		next = take_step(&rounds[i].code, next);
		if (session->estimates)
			next = take_step(&rounds[i].chain, next);
	}
	return rounds;
}

/* Standard output was /dev/null while the code ran, so that nothing of its own gets into the result. */
static int send_result(const struct upmc_result *result, int fd)
{
	if (dup2(fd, STDOUT_FILENO) < 0)
		return fail("the code closed a file of the tool");
	if (upmc_result_write(result, "-"))
		return fail("%s", upmc_errmsg());
	return 0;
}

static int conclude(const struct session *session, const struct request *request, int fd)
{
	char copies_text[24], bytes_text[24];
	struct upmc_pair bytes = { .key = BYTES_CONDITION, .value = bytes_text };
	const struct upmc_pair copies = { .next = &bytes,
					  .key = COPIES_CONDITION,
					  .value = copies_text };
	struct rounds rounds = {
		.nr = session->nr_rounds,
		.code_copies = (uint64_t)session->code.nr_copies * session->code.nr_calls,
		.chain_copies = (uint64_t)session->chain.nr_copies * session->chain.nr_calls,
	};
	const struct upmc_result *sampled;
	struct upmc_result *result;
	void *owned;
	int status;

	if (upmc_bench_result(session->bench, &sampled) || upmc_result_create(&result))
		return fail("%s", upmc_errmsg());
	rounds.items = find_rounds(session, sampled->benchmarks);
	snprintf(copies_text, sizeof(copies_text), "%zu", session->code.nr_copies);
	snprintf(bytes_text, sizeof(bytes_text), "%zu", piece_size(&request->snippet.code));
	bytes.next = sampled->conditions;
	result->conditions = &copies;
	result->labels = sampled->labels;
	result->formulas = sampled->formulas;

	status = add_difference(result, request->name, &rounds, &owned);
	if (!status)
		status = send_result(result, fd);
	upmc_result_free(result);
	free(owned);
	free(rounds.items);
	return status;
}

static int run_session(struct session *session, const struct request *request, int fd)
{
	const struct isa *isa = request->snippet.isa;
	const struct snippet chain = { .isa = isa, .code = isa->addition };

	session->estimates = !can_count_cycles();
	if (pair_build(&session->code, &request->snippet, request->nr_copies))
		return EXIT_FAILURE;
	if (session->estimates && pair_build(&session->chain, &chain, 0))
		return EXIT_FAILURE;
	if (run_rounds(session, request->nr_rounds))
		return EXIT_FAILURE;
	return conclude(session, request, fd);
}

/* The runner waits for a steady clock only with its usual warm-up, which is too long for each job. */
static int wait_for_steady_clock(struct upmc_bench_opts opts)
{
	struct upmc_bench *bench;

	opts.events = "";
	opts.samples = 1;
	if (upmc_bench_open(&bench, &opts))
		return fail("%s", upmc_errmsg());
	UPMC_BENCH(bench, "warm-up") {
	}
	upmc_bench_close(bench);
	return 0;
}

int measure(const struct request *request, int fd)
{
	struct upmc_bench_opts opts = request->opts;
	struct session session = { 0 };
	int status;

	if (wait_for_steady_clock(opts))
		return EXIT_FAILURE;
	opts.samples = SAMPLES_PER_ROUND;
	opts.warm_up_us = WARM_UP_US;
	if (upmc_bench_open(&session.bench, &opts))
		return fail("%s", upmc_errmsg());
	status = run_session(&session, request, fd);
	pair_free(&session.code);
	pair_free(&session.chain);
	upmc_bench_close(session.bench);
	return status;
}
