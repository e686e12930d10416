// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <math.h>
#include <stdbool.h>

#include "gate/chance.h"

static bool is_exact(const struct ranks *ranks)
{
	return (double)ranks->m * (double)ranks->n <= MAX_EXACT_PAIRS;
}

void ranks_init(struct ranks *ranks, size_t m, size_t n)
{
	double *ways = ranks->at_most, all = 1, sum = 0;

	*ranks = (struct ranks){ m, n, { 1 } };
	if (!is_exact(ranks))
		return;
	/* The ways to get each U are the coefficients of the Gaussian binomial of m + n over m. */
	for (size_t i = 1; i <= m; i++) {
		for (size_t u = m * n; u >= n + i; u--)
			ways[u] -= ways[u - n - i];
		for (size_t u = i; u <= m * n; u++)
			ways[u] += ways[u - i];
		all = all * (double)(n + i) / (double)i;
	}
	for (size_t u = 0; u <= m * n; u++) {
		sum += ways[u];
		ranks->at_most[u] = sum / all;
	}
}

double chance_of_ranks(const struct ranks *ranks, double u)
{
	double m = (double)ranks->m, n = (double)ranks->n;
	double deviation = sqrt(m * n * (m + n + 1) / 12);

	if (is_exact(ranks))
		return ranks->at_most[(size_t)u];
	return erfc((m * n / 2 - u - 0.5) / deviation / M_SQRT2) / 2;
}

/* For whole degrees of freedom the distribution is a finite sum of powers of a cosine. */
double chance_of_t(double t, size_t degrees)
{
	double angle = atan(t / sqrt((double)degrees)), cosine = cos(angle);
	bool odd = degrees % 2;
	double term = odd ? cosine : 1, sum = 0, within;

	for (size_t power = degrees % 2; power + 2 <= degrees; power += 2) {
		sum += term;
		term *= cosine * cosine * (double)(power + 1) / (double)(power + 2);
	}
	if (odd)
		within = M_2_PI * (angle + sin(angle) * sum);
	else
		within = sin(angle) * sum;
	return fmax(0, (1 - within) / 2);
}
