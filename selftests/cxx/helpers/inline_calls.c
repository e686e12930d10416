// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * Makes every inline call, and says whether they counted. suite.mk also builds it with -masm=intel,
 * so its own assembly is the same in both of x86's dialects.
 */
#include <stdio.h>
#include <stdlib.h>

#include <upmc.h>
#include <upmc/bench.h>

#define NR_NOPS 1000
#define NOPS() __asm__ __volatile__(".rept 1000\nnop\n.endr")

static void check(const char *call, int err)
{
	if (!err)
		return;
	fprintf(stderr, "%s: %s\n", call, upmc_errmsg());
	exit(1);
}

static void expect_nops(const char *call, uint64_t instructions)
{
	if (instructions >= NR_NOPS && instructions < 2 * NR_NOPS)
		return;
	fprintf(stderr, "%s counted %llu\n", call, (unsigned long long)instructions);
	exit(1);
}

int main(void)
{
	uint64_t before[2], after[2], sums[2] = { 0, 0 }, first, last;
	struct upmc_mark mark;
	struct upmc_set *set;

	check("upmc_open", upmc_open(&set, "instructions,cycles", NULL));
	/* The library would give the same counts, so make sure that the assembly does. */
	if (!upmc_read_inline(set, before, 2) || !upmc_arch_cycles(set, &first)) {
		fprintf(stderr, "the reads are not inline\n");
		return 1;
	}

	check("upmc_read", upmc_read(set, before, 2));
	first = upmc_cycles_raw(set);
	NOPS();
	last = upmc_cycles_raw(set);
	check("upmc_read_relaxed", upmc_read_relaxed(set, after, 2));
	expect_nops("the reads", after[0] - before[0]);
	if (last == first || last - first > after[1] - before[1]) {
		fprintf(stderr, "the raw cycles do not lie between the reads\n");
		return 1;
	}

	check("upmc_begin", upmc_begin(set, &mark, 2));
	NOPS();
	check("upmc_end", upmc_end(set, &mark, sums, 2));
	expect_nops("the interval", sums[0]);

	upmc_keep(sums[0]);
	upmc_hide(first);
	upmc_close(set);
	puts("counted");
	return 0;
}
