// SPDX-License-Identifier: MIT OR GPL-2.0-only
// Adds events and metrics to a Google Benchmark as its counters. Only the loop's line changes:
//
//	for (auto state : upmc::counters(state, "cycles,instructions,ipc"))
//
// Within the loop, that name hides the benchmark's own, so that its pauses reach the counters too.
#ifndef UPMC_GOOGLE_BENCHMARK_HPP
#define UPMC_GOOGLE_BENCHMARK_HPP

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <utility>
#include <vector>

#include <benchmark/benchmark.h>

#include <upmc.h>
#include <upmc/metrics.h>

namespace upmc
{

// Counts one thread's run of one benchmark.
class counters {
public:
	// Without a list it counts what UPMC_EVENTS names, or else cycles and instructions.
	explicit counters(benchmark::State &state, const char *list = nullptr) : state_(state)
	{
		const char *chosen = list ? list : std::getenv("UPMC_EVENTS");
		int err =
			upmc_plan_open(&plan_, chosen && *chosen ? chosen : "cycles,instructions");

		if (!err && plan_->nr_events)
			err = upmc_open(&set_, plan_->events, nullptr);
		if (err == -ENODEV)
			warn_once();
		else if (err)
			state.SkipWithError(upmc_errmsg());
		nr_events_ = set_ ? upmc_num_events(set_) : 0;
		usable_ = !err;
	}

	counters(const counters &) = delete;
	counters &operator=(const counters &) = delete;

	~counters()
	{
		upmc_close(set_);
		upmc_plan_close(plan_);
	}

	// What the loop's variable is. It stands in for the benchmark's State.
	class __attribute__((__unused__)) iteration {
	public:
		explicit iteration(counters &owner) : owner_(owner)
		{
		}

		void PauseTiming() const
		{
			owner_.pause(true);
		}

		void ResumeTiming() const
		{
			owner_.resume(true);
		}

		int64_t range(size_t position = 0) const
		{
			return owner_.state_.range(position);
		}

		template <typename Text> void SkipWithError(Text &&text) const
		{
			owner_.state_.SkipWithError(std::forward<Text>(text));
		}

		void SetIterationTime(double seconds) const
		{
			owner_.state_.SetIterationTime(seconds);
		}

		// Gives the rest of the benchmark's State. A pause through it would not reach the counters.
		benchmark::State *operator->() const
		{
			return &owner_.state_;
		}

	private:
		counters &owner_;
	};

	struct iterator {
		counters &owner;
		benchmark::IterationCount left;

		iteration operator*() const
		{
			return iteration(owner);
		}

		void operator++()
		{
			left--;
		}

		__attribute__((__always_inline__)) bool operator!=(const iterator &) const
		{
			if (__builtin_expect(left != 0, 1))
				return true;
			owner.finish();
			return false;
		}
	};

	iterator begin()
	{
		return { *this, start() };
	}

	iterator end()
	{
		return { *this, 0 };
	}

private:
	typedef std::chrono::steady_clock clock;

	static void warn_once()
	{
		static std::atomic<bool> warned(false);

		if (!warned.exchange(true))
			std::fprintf(stderr, "upmc: benchmarks run without counters: %s\n",
				     upmc_errmsg());
	}

	// These two are never inlined, so that they count the same wherever they are called from.
	__attribute__((__noinline__)) void pause(bool timer_too)
	{
		int err = 0;

		if (nr_events_)
			err = upmc_end(set_, &mark_, sums_, nr_events_);
		if (err && !failed_) {
			failed_ = true;
			message_ = upmc_errmsg();
		}
		time_ += clock::now() - resumed_;
		intervals_++;
		if (timer_too)
			state_.PauseTiming();
	}

	// An error here shows at the next pause.
	__attribute__((__noinline__)) void resume(bool timer_too)
	{
		if (timer_too)
			state_.ResumeTiming();
		resumed_ = clock::now();
		if (nr_events_)
			upmc_begin(set_, &mark_, nr_events_);
	}

	// Finds the overhead of an interval: the lowest count of each event over some empty ones.
	__attribute__((__noinline__)) void calibrate()
	{
		std::fill_n(overhead_, nr_events_, UINT64_MAX);
		for (int round = 0; round < 16; round++) {
			resume(false);
			pause(false);
			for (unsigned int i = 0; i < nr_events_; i++) {
				overhead_[i] = std::min(overhead_[i], sums_[i]);
				sums_[i] = 0;
			}
		}
		time_ = clock::duration::zero();
		intervals_ = 0;
	}

	benchmark::IterationCount start()
	{
		calibrate();
		running_ = state_.KeepRunningBatch(state_.max_iterations);
		if (!running_)
			return 0;
		resume(false);
		return state_.max_iterations;
	}

	__attribute__((__noinline__)) void finish()
	{
		if (!running_)
			return;
		pause(false);
		running_ = state_.KeepRunningBatch(1);
		if (failed_)
			state_.SkipWithError(message_.c_str());
		else if (usable_)
			report();
	}

	// Google Benchmark adds up the threads' counters, and then divides them as these flags say.
	void report() const
	{
		std::vector<const char *> names(plan_->names, plan_->names + nr_events_);
		const double iterations = static_cast<double>(state_.max_iterations);
		std::vector<double> values;

		for (unsigned int i = 0; i < nr_events_; i++) {
			double count = static_cast<double>(
				sums_[i] - std::min(sums_[i], intervals_ * overhead_[i]));

			state_.counters[names[i]] =
				benchmark::Counter(count, benchmark::Counter::kAvgIterations);
			values.push_back(count / iterations);
		}
		names.push_back(UPMC_TIME);
		values.push_back(std::chrono::duration<double, std::nano>(time_).count() /
				 iterations);
		for (const upmc_pair *metric = plan_->formulas; metric; metric = metric->next)
			state_.counters[metric->key] =
				benchmark::Counter(upmc_formula_value(metric->value, names.data(),
								      values.data(), names.size()),
						   benchmark::Counter::kAvgThreads);
	}

	benchmark::State &state_;
	upmc_plan *plan_ = nullptr;
	upmc_set *set_ = nullptr;
	unsigned int nr_events_;
	bool usable_, running_ = false, failed_ = false;
	std::string message_;
	uint64_t intervals_ = 0;
	clock::time_point resumed_;
	clock::duration time_ = clock::duration::zero();
	upmc_mark mark_;
	uint64_t sums_[UPMC_MAX_EVENTS] = {}, overhead_[UPMC_MAX_EVENTS];
};

} // namespace upmc

#endif // UPMC_GOOGLE_BENCHMARK_HPP
