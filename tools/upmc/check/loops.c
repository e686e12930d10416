// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The main trial: upmc's counts against loops of known length and perf's, and the cost of a read. */
#include <inttypes.h>
#include <string.h>
#include <time.h>

#include "check/check.h"
#include "machine/facts.h"

/* Cycles differ from run to run, most of all beside a busy sibling thread. */
#define CYCLES_FACTOR 2.5

static void nap(void)
{
	nanosleep(&(struct timespec){ .tv_nsec = 1000000 }, NULL);
}

static const struct loop loops[] = {
	{ .name = "short", .rounds = 40, .repeats = 20 },
	{ .name = "long", .rounds = 80000, .repeats = 5 },
	{ .name = "sleep", .rounds = 4000, .repeats = 5, .disturb = nap },
	{ .name = "wrap",
	  .rounds = (1ULL << 32) / UPMC_LOOP_LENGTH + 4000,
	  .repeats = 1,
	  .first_cpu_only = true },
};

#define LONG_LOOP 1
#define NR_LOOPS ARRAY_SIZE(loops)

/* What upmc or perf gave. */
struct run {
	size_t nr_done; /* how many of the loops it has counted */
	struct loop_result results[NR_LOOPS][PAIR];
	double read_ticks[2]; /* of its quicker and its slower read; 0 if not measured */
};

static int run_loops(struct reader *reader, struct run *run, size_t nr_loops)
{
	for (; run->nr_done < nr_loops; run->nr_done++) {
		int err = run_loop(reader, &loops[run->nr_done], run->results[run->nr_done]);

		if (err)
			return err;
	}
	return 0;
}

static void run_upmc(struct trial *trial, struct run *run, size_t nr_loops)
{
	struct reader reader;

	if (open_upmc_reader(&reader, 0, UPMC_BACKEND_AUTO)) {
		remark(trial->failures, "%s", upmc_errmsg());
		return;
	}
	json_object_set_new(trial->result, "backend", json_text(upmc_backend(reader.set)));
	if (run_loops(&reader, run, nr_loops)) {
		remark(trial->failures, "%s", upmc_errmsg());
		goto close;
	}
	if (upmc_fallback_reason(reader.set))
		remark(trial->notes, "the module was not checked: %s",
		       upmc_fallback_reason(reader.set));
	run->read_ticks[0] = time_reads(&reader, read_upmc_relaxed);
	run->read_ticks[1] = time_reads(&reader, read_upmc);
close:
	upmc_close(reader.set);
}

static int run_perf(struct run *run, size_t nr_loops)
{
	struct reader reader;
	int err = open_perf_reader(&reader, 0);

	if (err)
		return err;
	err = run_loops(&reader, run, nr_loops);
	if (err)
		goto close;
	if (reader.page)
		run->read_ticks[0] = time_reads(&reader, read_perf_page);
	run->read_ticks[1] = time_reads(&reader, read_perf_syscall);
close:
	close_perf_reader(&reader);
	return err;
}

static void judge_instructions(struct trial *trial, const char *who, const struct run *run)
{
	for (size_t i = 0; i < run->nr_done; i++)
		judge_loop(trial, who, &loops[i], run->results[i][INSTRUCTIONS].worst_error);
}

static void judge_cycles(struct trial *trial, const struct run *upmc, const struct run *perf)
{
	double ours = (double)upmc->results[LONG_LOOP][CYCLES].least;
	double theirs = (double)perf->results[LONG_LOOP][CYCLES].least;
	uint64_t instructions = loop_instructions(&loops[LONG_LOOP]);

	if (upmc->nr_done <= LONG_LOOP)
		return;
	if (ours < (double)instructions / 32 || ours > (double)instructions * 100)
		remark(trial->failures,
		       "upmc counted %.0f cycles for %" PRIu64 " instructions, which no CPU takes",
		       ours, instructions);
	else if (perf->nr_done > LONG_LOOP &&
		 (ours > theirs * CYCLES_FACTOR || theirs > ours * CYCLES_FACTOR))
		remark(trial->failures, "upmc counted %.0f cycles for the long loop, and perf %.0f",
		       ours, theirs);
}

/* Converts at the clock rate that this run saw in the long loop. */
static json_t *cost_in_cycles(const struct run *run, int read)
{
	const struct loop_result *pace = &run->results[LONG_LOOP][CYCLES];

	if (!run->read_ticks[read] || !pace->ticks)
		return json_null();
	return json_integer(
		(json_int_t)(run->read_ticks[read] * (double)pace->least / (double)pace->ticks +
			     0.5));
}

static json_t *describe(const struct run *run, size_t loop)
{
	if (loop >= run->nr_done)
		return json_null();
	return json_pack("{sIsI}", "error",
			 (json_int_t)run->results[loop][INSTRUCTIONS].worst_error, "cycles",
			 (json_int_t)run->results[loop][CYCLES].least);
}

void try_loops(struct trial *trial)
{
	struct run upmc = { 0 }, perf = { 0 };
	json_t *results = json_array();
	size_t nr = 0;
	int err;

	while (nr < NR_LOOPS && !(trial->quick && loops[nr].first_cpu_only))
		nr++;
	if (lacks_mode_filter())
		remark(trial->notes,
		       "this PMU counts kernel mode too, so the counts are held to within a few per cent");
	run_upmc(trial, &upmc, nr);
	err = run_perf(&perf, nr);
	if (err)
		remark(trial->notes, "not compared with perf, which cannot count here: %s",
		       strerror(-err));
	judge_instructions(trial, "upmc", &upmc);
	judge_instructions(trial, "perf", &perf);
	judge_cycles(trial, &upmc, &perf);

	for (size_t i = 0; i < nr; i++)
		json_array_append_new(results,
				      json_pack("{sssIsoso}", "name", loops[i].name, "instructions",
						(json_int_t)loop_instructions(&loops[i]), "upmc",
						describe(&upmc, i), "perf", describe(&perf, i)));
	json_object_set_new(trial->result, "loops", results);
	json_object_set_new(trial->result, "read_cycles",
			    json_pack("{sosososo}", "upmc_read_relaxed", cost_in_cycles(&upmc, 0),
				      "upmc_read", cost_in_cycles(&upmc, 1), "perf_page",
				      cost_in_cycles(&perf, 0), "perf_syscall",
				      cost_in_cycles(&perf, 1)));
}
