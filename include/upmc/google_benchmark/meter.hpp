// SPDX-License-Identifier: MIT OR GPL-2.0-only
// Part of <upmc/google_benchmark.hpp>: adds up events and time over intervals.
#ifndef UPMC_GOOGLE_BENCHMARK_METER_HPP
#define UPMC_GOOGLE_BENCHMARK_METER_HPP

#include <algorithm>
#include <chrono>
#include <string>
#include <vector>

#include <upmc.h>

namespace upmc
{
namespace detail
{

// Its quantities are the events of its set, and then time in nanoseconds.
class meter {
public:
	meter() = default;
	meter(const meter &) = delete;
	meter &operator=(const meter &) = delete;

	~meter()
	{
		upmc_close(set_);
	}

	// Without this, it measures time alone.
	int open(const char *events)
	{
		int err = upmc_open(&set_, events, nullptr);

		if (!err)
			nr_events_ = upmc_num_events(set_);
		return err;
	}

	unsigned int nr_events() const
	{
		return nr_events_;
	}

	// The message of the first read that failed, or "".
	const std::string &error() const
	{
		return error_;
	}

	// The events' reads, or else fences, keep the body from overlapping the clock's code. An error
	// here shows at the end.
	__attribute__((__always_inline__)) void begin()
	{
		began_ = clock::now();
		if (nr_events_)
			upmc_begin(set_, &mark_, nr_events_);
		else
			fence();
	}

	__attribute__((__always_inline__)) void end()
	{
		int err = 0;

		if (nr_events_)
			err = upmc_end(set_, &mark_, sums_, nr_events_);
		else
			fence();
		add_interval(clock::now(), err);
	}

	// Gives the sum of each quantity, and the number of intervals, and starts again from zero.
	uint64_t take(std::vector<double> &sums)
	{
		const uint64_t intervals = intervals_;

		sums.assign(sums_, sums_ + nr_events_ + 1);
		std::fill_n(sums_, nr_events_ + 1, 0);
		intervals_ = 0;
		return intervals;
	}

private:
	typedef std::chrono::steady_clock clock;

	// An ARMv6 core has no such instruction.
	__attribute__((__always_inline__)) static void fence()
	{
#if !defined(__arm__) || __ARM_ARCH >= 7
		upmc_arch_fence();
#endif
	}

	__attribute__((__noinline__)) void add_interval(clock::time_point ended, int err)
	{
		sums_[nr_events_] += static_cast<uint64_t>(
			std::chrono::duration_cast<std::chrono::nanoseconds>(ended - began_)
				.count());
		intervals_++;
		if (err && error_.empty())
			error_ = upmc_errmsg();
	}

	upmc_set *set_ = nullptr;
	unsigned int nr_events_ = 0;
	upmc_mark mark_;
	clock::time_point began_;
	uint64_t intervals_ = 0;
	uint64_t sums_[UPMC_MAX_EVENTS + 1] = {};
	std::string error_;
};

} // namespace detail
} // namespace upmc

#endif // UPMC_GOOGLE_BENCHMARK_METER_HPP
