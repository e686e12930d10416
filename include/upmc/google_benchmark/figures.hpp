// SPDX-License-Identifier: MIT OR GPL-2.0-only
// Part of <upmc/google_benchmark.hpp>: takes the cost of measuring off the counts.
#ifndef UPMC_GOOGLE_BENCHMARK_FIGURES_HPP
#define UPMC_GOOGLE_BENCHMARK_FIGURES_HPP

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <numeric>
#include <vector>

#include <upmc/metrics.h>

namespace upmc
{
namespace detail
{

// Time, or one event, in a run. The two costs are those of all the run's intervals together.
struct quantity {
	const char *name;
	bool overlaps; // as upmc_event_overlaps() says
	double sum;
	double reads; // what the reads alone add to it
	double calls; // the same with the calls around them
};

// Gives what one empty interval adds to a quantity, from the counts of many.
inline double cost_of_interval(std::vector<double> counts, bool overlaps)
{
	std::sort(counts.begin(), counts.end());
	if (!overlaps)
		return counts.front();
	// Time varies, and a run holds its mean and not its least. Only interruptions are left out.
	const double limit = 2 * counts[counts.size() * 7 / 8];
	counts.erase(std::upper_bound(counts.begin(), counts.end(), limit), counts.end());
	return std::accumulate(counts.begin(), counts.end(), 0.0) /
	       static_cast<double>(counts.size());
}

inline double without_reads(const quantity &counted)
{
	return std::max(counted.sum - counted.reads, 0.0);
}

// The calls run in the shadow of the body, so to subtract their cycles would remove the body's own.
inline double count_of(const quantity &counted)
{
	if (counted.overlaps)
		return without_reads(counted);
	return std::max(counted.sum - counted.calls, 0.0);
}

// Benchmarks are often built with -ffast-math, under which std::isnan() is always false.
inline bool is_nan(double value)
{
	uint64_t bits;

	std::memcpy(&bits, &value, sizeof(bits));
	return bits << 1 > UINT64_C(0x7ff) << 53;
}

// Whether the formula names a quantity that overlaps.
inline bool has_overlap(const char *formula, const std::vector<quantity> &quantities)
{
	std::vector<const char *> names;
	std::vector<double> values;

	// A name that is missing leaves the formula without a value. These values divide nothing by 0.
	for (const quantity &counted : quantities) {
		if (counted.overlaps)
			continue;
		names.push_back(counted.name);
		values.push_back(std::exp(0.1 * static_cast<double>(names.size())));
	}
	return is_nan(upmc_formula_value(formula, names.data(), values.data(), names.size()));
}

// A formula needs its parts on one footing: if the calls stay in one of them, they stay in all.
inline double value_of(const char *formula, const std::vector<quantity> &quantities,
		       double iterations)
{
	const bool keeps_calls = has_overlap(formula, quantities);
	std::vector<const char *> names;
	std::vector<double> values;

	for (const quantity &counted : quantities) {
		names.push_back(counted.name);
		if (keeps_calls)
			values.push_back(without_reads(counted) / iterations);
		else
			values.push_back(count_of(counted) / iterations);
	}
	return upmc_formula_value(formula, names.data(), values.data(), names.size());
}

} // namespace detail
} // namespace upmc

#endif // UPMC_GOOGLE_BENCHMARK_FIGURES_HPP
