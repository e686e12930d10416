// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <errno.h>
#include <inttypes.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <unistd.h>

#include <upmc.h>
#include <upmc/module.h>

#include "board.h"
#include "machine.h"
#include "run.h"

#define MOST_BOARD_CPUS 8

static uint32_t seed;
static __thread unsigned short state[3];

static unsigned long number(const char *text)
{
	char *end;
	unsigned long value = strtoul(text, &end, 0);

	REQUIRE(end != text && !*end, "'%s' is not a number", text);
	return value;
}

unsigned long begin_run(int argc, char **argv)
{
	REQUIRE(argc == 2 || argc == 3, "usage: %s COUNT [SEED]", argv[0]);
	if (argc == 3)
		seed = number(argv[2]);
	else if (getrandom(&seed, sizeof(seed), GRND_INSECURE) < 0)
		err(1, "getrandom");

	setvbuf(stdout, NULL, _IOLBF, 0);
	printf("seed %" PRIu32 "; to replay on %d CPUs: %s %s %" PRIu32 "\n", seed, nr_cpus(),
	       argv[0], argv[1], seed);
	choose_stream(0);
	return number(argv[1]);
}

void choose_stream(uint64_t stream)
{
	/* The odd multiplier puts neighbouring streams far apart. */
	uint64_t start = ((stream << 32 | seed) ^ stream >> 32) * 0x9e3779b97f4a7c15ULL >> 16;

	memcpy(state, &start, sizeof(state));
}

uint64_t draw_bits(void)
{
	uint64_t high = (uint32_t)jrand48(state);

	return high << 32 | (uint32_t)jrand48(state);
}

uint32_t draw(uint32_t below)
{
	return (uint64_t)(uint32_t)jrand48(state) * below >> 32;
}

bool one_in(uint32_t chances)
{
	return !draw(chances);
}

void nap(uint32_t max_us)
{
	usleep(1 + draw(max_us));
}

void *shared_memory(size_t size)
{
	void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);

	REQUIRE(memory != MAP_FAILED, "mmap: %m");
	return memory;
}

/* A board may list CPUs that are absent or switched off, or have too many to visit them all. */
static int count_cpus(void)
{
	cpu_set_t usable;
	int nr = 1;

	if (!on_board())
		return (int)sysconf(_SC_NPROCESSORS_CONF);
	REQUIRE(!sched_getaffinity(0, sizeof(usable), &usable), "sched_getaffinity: %m");
	while (nr < MOST_BOARD_CPUS && CPU_ISSET(nr, &usable))
		nr++;
	return nr;
}

int nr_cpus(void)
{
	static int nr;

	if (!nr)
		nr = count_cpus();
	return nr;
}

void require_idle(void)
{
	struct upmc_abi_info info = { .size = sizeof(info) };
	long users = 0;
	int waited;

	for (waited = 0; waited < 1000; waited++) {
		REQUIRE(!read_setting("/sys/module/upmc/refcnt", &users), "the module is gone");
		if (!users)
			break;
		usleep(10000);
	}
	REQUIRE_OK(upmc_module_info(&info));
	REQUIRE(!users && !info.nr_sets && !info.thread_counters && !info.cpu_counters,
		"left behind: %ld references, %u sets, the counters %#x and %#x", users,
		info.nr_sets, info.thread_counters, info.cpu_counters);
}

void unload_module(void)
{
	int result;

	require_idle();
	result = try_unload_module();
	REQUIRE(!result, "rmmod: %s", strerror(-result));
}

void load_module(void)
{
	int result = try_load_module();

	REQUIRE(!result, "insmod: %s", strerror(-result));
}
