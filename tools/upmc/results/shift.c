// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * The Mann-Whitney test, as an interval: the estimate is the median of the differences between each
 * new and each old run, and the interval leaves out as many of them at each end as the test allows.
 */
#include <math.h>

#include "util.h"
#include "results/shift.h"

/* The chance of a false change in one direction. */
#define ALPHA 0.035
#define ALPHA_IN_SIGMAS 1.8119
/* Three runs a side cannot reach ALPHA. They still count if they lie wholly apart: 1 ordering in 20. */
#define LEAST_ORDERINGS 20
/* Up to this many pairs the exact distribution is quick to work out, and fits a double. */
#define MAX_EXACT_PAIRS 400

/* A run is disturbed if it is this far above its side's median, both in MADs and as a share. */
#define DISTURBED_MADS 10
#define DISTURBED_SHARE 0.5

/* The number of values of U, from 0 up, that are together no more likely than ALPHA. */
static size_t critical_count(size_t m, size_t n)
{
	double ways[MAX_EXACT_PAIRS + 1] = { 1 }, all = 1, below = 0, pairs = (double)m * (double)n;
	size_t k;

	if (m * n > MAX_EXACT_PAIRS)
		return (size_t)fmax(
			0,
			pairs / 2 + 0.5 - ALPHA_IN_SIGMAS * sqrt(pairs * (double)(m + n + 1) / 12));
	/* The ways to get each U are the coefficients of the Gaussian binomial of m + n over m. */
	for (size_t i = 1; i <= m; i++) {
		for (size_t u = m * n; u >= n + i; u--)
			ways[u] -= ways[u - n - i];
		for (size_t u = i; u <= m * n; u++)
			ways[u] += ways[u - i];
		all = all * (double)(n + i) / (double)i;
	}
	for (k = 0;; k++) {
		below += ways[k];
		if (below > ALPHA * all * (1 + 1e-9))
			break;
	}
	if (k == 0 && all >= LEAST_ORDERINGS)
		return 1;
	return k;
}

/*
 * With few runs, one that lies among the other side's would take all the test's power. Other work
 * can only slow a run, so up to a fifth of the slowest are left out if they are far off.
 */
static size_t count_undisturbed(const struct values *values)
{
	double median = upmc_percentile(values->sorted, values->nr, 50), limit;
	double *deviations = must(calloc(values->nr, sizeof(*deviations)));
	size_t nr = values->nr;

	for (size_t i = 0; i < nr; i++)
		deviations[i] = fabs(values->sorted[i] - median);
	upmc_sort(deviations, nr);
	limit = median + fmax(DISTURBED_MADS * upmc_percentile(deviations, nr, 50),
			      DISTURBED_SHARE * fabs(median));
	free(deviations);
	while (nr > values->nr - (values->nr + 1) / 5 && values->sorted[nr - 1] > limit)
		nr--;
	return nr;
}

/* Too few runs for the test: each side may lie anywhere among its runs and within their margin. */
static struct shift by_margins(const struct values *old, size_t m, const struct values *new,
			       size_t n)
{
	double from = upmc_percentile(old->sorted, m, 50), to = upmc_percentile(new->sorted, n, 50);

	if (isnan(old->margin) || isnan(new->margin))
		return (struct shift){ to - from, NAN, NAN };
	return (struct shift){
		.estimate = to - from,
		.low = fmin(new->sorted[0], to - new->margin) -
		       fmax(old->sorted[m - 1], from + old->margin),
		.high = fmax(new->sorted[n - 1], to + new->margin) -
			fmin(old->sorted[0], from - old->margin),
	};
}

struct shift estimate_shift(const struct values *old, const struct values *new)
{
	size_t m = count_undisturbed(old), n = count_undisturbed(new), k = critical_count(m, n);
	struct shift shift;
	double *differences;

	if (!k)
		return by_margins(old, m, new, n);
	differences = must(calloc(m, n * sizeof(*differences)));
	for (size_t i = 0; i < n; i++)
		for (size_t j = 0; j < m; j++)
			differences[i * m + j] = new->sorted[i] - old->sorted[j];
	upmc_sort(differences, m * n);
	shift = (struct shift){ upmc_percentile(differences, m * n, 50), differences[k - 1],
				differences[m * n - k] };
	free(differences);
	return shift;
}
