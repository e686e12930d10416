/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* For the sides of a contest: the module, the perf back end and the peers, each in its own process. */
#ifndef UPMC_BENCH_SIDE_H
#define UPMC_BENCH_SIDE_H

#include <err.h>
#include <sys/mman.h>
#include <unistd.h>

#include <upmc.h>

#include "machine.h"

/* The label of a row that repeats the one above it without the module. */
#define ON_PERF "  on the perf back end"

/* PAPI and the drop-in export the same names, so a side loads one and takes its functions from it. */
#define DROP_IN "libupmc-compat.so.1"
#define FROM(library, function) ((typeof(function) *)dlsym(library, #function))

/* Gives zeroed memory in which the sides leave their figures. */
static inline void *share(size_t size)
{
	void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);

	if (memory == MAP_FAILED)
		err(1, "mmap");
	return memory;
}

/* The last references to the module are dropped a little after its users have gone. */
static inline int unload_when_idle(void)
{
	sleep(1);
	return try_unload_module();
}

static __attribute__((cold, noreturn, unused)) void fail(void)
{
	errx(1, "%s", upmc_errmsg());
}

UPMC_ALWAYS_INLINE void must(int result)
{
	if (result)
		fail();
}

static inline struct upmc_set *open_set(const char *events, uint32_t backend)
{
	const struct upmc_opts opts = { sizeof(opts), .backend = backend };
	struct upmc_set *set;

	must(upmc_open(&set, events, &opts));
	return set;
}

#endif /* UPMC_BENCH_SIDE_H */
