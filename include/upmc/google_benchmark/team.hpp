// SPDX-License-Identifier: MIT OR GPL-2.0-only
// Part of <upmc/google_benchmark.hpp>: notices work on threads that no set counts.
#ifndef UPMC_GOOGLE_BENCHMARK_TEAM_HPP
#define UPMC_GOOGLE_BENCHMARK_TEAM_HPP

#include <algorithm>
#include <mutex>
#include <vector>

#include <pthread.h>
#include <sys/resource.h>
#include <time.h>

namespace upmc
{
namespace detail
{

// CPU time in seconds.
struct cpu_times {
	double team;
	double all; // of the process, with the children that it has waited for
};

// Gives the percentage of the CPU time that was used outside the team, or 0 if that is negligible.
inline double uncounted_percent(const cpu_times &start, const cpu_times &end)
{
	const double all = end.all - start.all, outside = all - (end.team - start.team);

	// A thread of the previous run may still need some microseconds to exit.
	if (outside < 100e-6 || outside < 0.05 * all)
		return 0;
	return 100 * outside / all;
}

// The threads that count in the present run. Google Benchmark has one run at a time, and makes its
// threads wait for each other at the start and at the end of their loops. So the last to join and the
// first to finish see all of them alive, and neither does so while the run is timed.
class team {
public:
	static team &get()
	{
		static team only;

		return only;
	}

	void join()
	{
		const std::lock_guard<std::mutex> guard(lock_);

		clocks_.push_back(own_clock());
		start_.team = team_seconds();
		start_.all = all_seconds();
		whole_ = true;
	}

	// Gives uncounted_percent() to the first thread that asks, and 0 to the others.
	double finish()
	{
		const std::lock_guard<std::mutex> guard(lock_);
		cpu_times end;

		if (!whole_)
			return 0;
		whole_ = false;
		// The order is the reverse of that above, so the time between the reads is the team's.
		end.all = all_seconds();
		end.team = team_seconds();
		return uncounted_percent(start_, end);
	}

	void leave()
	{
		const std::lock_guard<std::mutex> guard(lock_);

		clocks_.erase(std::remove(clocks_.begin(), clocks_.end(), own_clock()),
			      clocks_.end());
		whole_ = false;
	}

private:
	static clockid_t own_clock()
	{
		clockid_t clock = CLOCK_THREAD_CPUTIME_ID;

		pthread_getcpuclockid(pthread_self(), &clock);
		return clock;
	}

	static double seconds(clockid_t clock)
	{
		timespec now = {};

		clock_gettime(clock, &now);
		return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
	}

	static double all_seconds()
	{
		rusage children = {};

		getrusage(RUSAGE_CHILDREN, &children);
		return seconds(CLOCK_PROCESS_CPUTIME_ID) +
		       static_cast<double>(children.ru_utime.tv_sec + children.ru_stime.tv_sec) +
		       1e-6 * static_cast<double>(children.ru_utime.tv_usec +
						  children.ru_stime.tv_usec);
	}

	double team_seconds() const
	{
		double sum = 0;

		for (clockid_t clock : clocks_)
			sum += seconds(clock);
		return sum;
	}

	std::mutex lock_; // guards all of the below
	std::vector<clockid_t> clocks_;
	cpu_times start_ = {};
	bool whole_ = false; // since the start, no thread has left or finished
};

} // namespace detail
} // namespace upmc

#endif // UPMC_GOOGLE_BENCHMARK_TEAM_HPP
