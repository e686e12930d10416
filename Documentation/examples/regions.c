// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Shows where a program's work goes. Afterwards, run: upmc report upmc-results */
#include <stdbool.h>
#include <stdio.h>

#include <upmc.h>

#define LIMIT 20000

static bool composite[LIMIT];

static void strike_multiples(int prime)
{
	upmc_region_begin("strike");
	for (int multiple = prime * prime; multiple < LIMIT; multiple += prime)
		composite[multiple] = true;
	upmc_region_end("strike");
}

int main(void)
{
	int primes = 0;

	upmc_region_begin("sieve");
	for (int i = 2; i * i < LIMIT; i++) {
		if (!composite[i])
			strike_multiples(i);
	}
	upmc_region_end("sieve");

	upmc_region_begin("count");
	for (int i = 2; i < LIMIT; i++)
		primes += !composite[i];
	upmc_region_end("count");

	printf("%d primes below %d\n", primes, LIMIT);
	return 0;
}
