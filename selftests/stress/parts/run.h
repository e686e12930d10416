/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* What the seeded programs share. Any of these ends the process with a message if it fails. */
#ifndef UPMC_STRESS_RUN_H
#define UPMC_STRESS_RUN_H

#include <err.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define LENGTH(array) (sizeof(array) / sizeof(*(array)))
#define ANY_OF(array) ((array)[draw(LENGTH(array))])

#define REQUIRE(condition, ...)               \
	do {                                  \
		if (!(condition))             \
			errx(1, __VA_ARGS__); \
	} while (0)

/* For the calls of libupmc. */
#define REQUIRE_OK(call) REQUIRE(!(call), "%s: %s", #call, upmc_errmsg())

/* Takes the arguments COUNT [SEED], prints how to repeat the run, and returns COUNT. */
unsigned long begin_run(int argc, char **argv);

/* Each thread draws from a stream of its own, which the run's seed and @stream decide. */
void choose_stream(uint64_t stream);
uint64_t draw_bits(void);
uint32_t draw(uint32_t below);
bool one_in(uint32_t chances);
void nap(uint32_t max_us);

/* Zeroed memory that stays shared with forked children. */
void *shared_memory(size_t size);
int nr_cpus(void);

/* Waits for the last users of the module to let go, and sees that they left nothing behind. */
void require_idle(void);
/* The same, and then unloads it. */
void unload_module(void);
void load_module(void);

#endif /* UPMC_STRESS_RUN_H */
