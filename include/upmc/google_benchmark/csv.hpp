// SPDX-License-Identifier: MIT OR GPL-2.0-only
// Part of <upmc/google_benchmark.hpp>: tells whether Google Benchmark was asked to write CSV.
#ifndef UPMC_GOOGLE_BENCHMARK_CSV_HPP
#define UPMC_GOOGLE_BENCHMARK_CSV_HPP

#include <cstdlib>
#include <cstring>
#include <fstream>
#include <string>

namespace upmc
{
namespace detail
{

// Google Benchmark does not export its options, so this looks where they come from.
inline bool writes_csv()
{
	std::ifstream words("/proc/self/cmdline");
	std::string word;

	while (std::getline(words, word, '\0'))
		if (word == "--benchmark_format=csv" || word == "--benchmark_out_format=csv")
			return true;
	for (const char *variable : { "BENCHMARK_FORMAT", "BENCHMARK_OUT_FORMAT" }) {
		const char *format = std::getenv(variable);

		if (format && std::strcmp(format, "csv") == 0)
			return true;
	}
	return false;
}

} // namespace detail
} // namespace upmc

#endif // UPMC_GOOGLE_BENCHMARK_CSV_HPP
