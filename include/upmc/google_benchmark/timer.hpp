// SPDX-License-Identifier: MIT OR GPL-2.0-only
// Part of <upmc/google_benchmark.hpp>: notices a pause that went to Google Benchmark alone.
//
// A State has no hook for a pause, and shows none. Only its private timer does, so this looks there.
// It never writes, and if that timer's layout changed, at worst a mark would be wrong.
#ifndef UPMC_GOOGLE_BENCHMARK_TIMER_HPP
#define UPMC_GOOGLE_BENCHMARK_TIMER_HPP

#include <cstdint>
#include <cstring>

#include <benchmark/benchmark.h>

namespace upmc
{
namespace detail
{

typedef benchmark::internal::ThreadTimer *const benchmark::State::*timer_member;

inline const void *timer_of(const benchmark::State &state);

template <timer_member member> struct timer_access {
	friend const void *timer_of(const benchmark::State &state)
	{
		return state.*member;
	}
};

// The language lets an explicit instantiation name a private member.
template struct timer_access<&benchmark::State::timer_>;

// Gives a number that changes whenever the timer is resumed.
inline uint64_t timer_stamp(const benchmark::State &state)
{
	// The class is not in the installed headers. It begins like this.
	struct {
		bool measures_process, running;
		uint64_t bits_of_start_time;
	} timer;

	std::memcpy(&timer, timer_of(state), sizeof(timer));
	return timer.bits_of_start_time;
}

} // namespace detail
} // namespace upmc

#endif // UPMC_GOOGLE_BENCHMARK_TIMER_HPP
