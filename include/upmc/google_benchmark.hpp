// SPDX-License-Identifier: MIT OR GPL-2.0-only
// Adds events and metrics to a Google Benchmark as its counters. Only the loop's line changes:
//
//	for (auto state : upmc::counters(state, "cycles,instructions,ipc"))
//
// Within the loop, that name hides the benchmark's own, so that its pauses reach the counters too.
#ifndef UPMC_GOOGLE_BENCHMARK_HPP
#define UPMC_GOOGLE_BENCHMARK_HPP

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <utility>
#include <vector>

#include <benchmark/benchmark.h>

#include <upmc/events.h>
#include <upmc/google_benchmark/csv.hpp>
#include <upmc/google_benchmark/figures.hpp>
#include <upmc/google_benchmark/meter.hpp>
#include <upmc/google_benchmark/team.hpp>
#include <upmc/google_benchmark/timer.hpp>

namespace upmc
{

// Counts one thread's run of one benchmark.
class counters {
public:
	// Without a list it counts what UPMC_EVENTS names, or else cycles and instructions.
	explicit counters(benchmark::State &state, const char *list = nullptr) : state_(state)
	{
		const char *chosen = list ? list : std::getenv("UPMC_EVENTS");
		const bool is_default = !chosen || !*chosen;
		const int err = open(is_default ? upmc_default_events(2) : chosen);

		usable_ = !err;
		if (usable_)
			return;
		const std::string message = upmc_errmsg();
		if (is_default || machine_cannot_count(err))
			note_once(no_counters, "benchmarks run without counters: " + message);
		else
			state.SkipWithError(message.c_str());
	}

	counters(const counters &) = delete;
	counters &operator=(const counters &) = delete;

	~counters()
	{
		detail::team::get().leave();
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
			owner_.pause();
			owner_.state_.PauseTiming();
		}

		void ResumeTiming() const
		{
			owner_.state_.ResumeTiming();
			owner_.resume();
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
	enum note {
		no_counters,
		uncounted_work,
		counted_pauses,
		nr_notes
	};

	static void note_once(note which, const std::string &text)
	{
		static std::atomic<bool> said[nr_notes];

		if (!said[which].exchange(true))
			std::fprintf(stderr, "upmc: %s\n", text.c_str());
	}

	// A refusal is the list's fault if it asks for more privilege than the default events do.
	static bool machine_cannot_count(int err)
	{
		upmc_set *set;

		if (err != -EACCES && err != -EPERM)
			return err == -ENODEV;
		if (upmc_open(&set, upmc_default_events(1), nullptr))
			return true;
		upmc_close(set);
		return false;
	}

	int open(const char *list)
	{
		const int err = upmc_plan_open(&plan_, list);

		if (err || !plan_->nr_events)
			return err;
		return meter_.open(plan_->events);
	}

	// These two are never inlined, so that they count the same wherever they are called from.
	// The timer's system calls stay out of them, since a return that follows one is mispredicted.
	__attribute__((__noinline__)) void pause()
	{
		meter_.end();
		if (paused_ || stamp_ != detail::timer_stamp(state_))
			missed_a_pause_ = true;
		paused_ = true;
	}

	__attribute__((__noinline__)) void resume()
	{
		if (!paused_)
			missed_a_pause_ = true;
		paused_ = false;
		stamp_ = detail::timer_stamp(state_);
		meter_.begin();
	}

	__attribute__((__noinline__)) void only_read()
	{
		meter_.begin();
		meter_.end();
	}

	__attribute__((__noinline__)) void only_call()
	{
		resume();
		pause();
		// This keeps the pause from becoming a jump, which would put this function's end before it.
		__asm__ __volatile__("");
	}

	// Gives what each quantity counts in the interval that @empty makes.
	std::vector<double> cost_of(void (counters::*empty)(), int rounds)
	{
		std::vector<std::vector<double>> counts(quantities_.size());
		std::vector<double> sums, costs;

		for (int round = 0; round < rounds; round++) {
			(this->*empty)();
			meter_.take(sums);
			for (size_t i = 0; i < counts.size(); i++)
				counts[i].push_back(sums[i]);
		}
		for (size_t i = 0; i < counts.size(); i++)
			costs.push_back(
				detail::cost_of_interval(counts[i], quantities_[i].overlaps));
		return costs;
	}

	void calibrate()
	{
		quantities_.clear();
		for (unsigned int i = 0; i < meter_.nr_events(); i++)
			quantities_.push_back(
				{ plan_->names[i], upmc_event_overlaps(plan_->names[i]), 0, 0, 0 });
		quantities_.push_back({ UPMC_TIME, true, 0, 0, 0 });
		call_costs_ = cost_of(&counters::only_call, 16);
		read_costs_ = cost_of(&counters::only_read, 128);
	}

	__attribute__((__noinline__)) void prepare()
	{
		if (usable_)
			calibrate();
		if (meter_.nr_events())
			detail::team::get().join();
	}

	benchmark::IterationCount start()
	{
		prepare();
		running_ = state_.KeepRunningBatch(state_.max_iterations);
		if (!running_)
			return 0;
		resume();
		return state_.max_iterations;
	}

	__attribute__((__noinline__)) void finish()
	{
		if (!running_)
			return;
		pause();
		running_ = state_.KeepRunningBatch(1);
		if (!meter_.error().empty()) {
			state_.SkipWithError(meter_.error().c_str());
		} else if (usable_) {
			mark_what_is_wrong();
			report();
		}
	}

	// A mark is a counter, since the label is the user's.
	void mark(const char *name, double value, note which, const char *meaning) const
	{
		// In CSV the first benchmark fixes the columns, and a later new one can abort the program.
		static const bool always = detail::writes_csv();

		if (value > 0 || always)
			state_.counters[name] = value;
		if (value > 0)
			note_once(which, std::string(name) + meaning);
	}

	void mark_what_is_wrong() const
	{
		mark("UNCOUNTED_CPU%", detail::team::get().finish(), uncounted_work,
		     " is the share of other threads and children, whose work the counters leave out");
		mark("PAUSES_COUNTED", missed_a_pause_, counted_pauses,
		     " marks pauses that did not reach the counters; pause the loop's variable, as in \"for (auto state : upmc::counters(state))\"");
	}

	// Google Benchmark adds up the threads' counters, and then divides them as these flags say.
	__attribute__((__noinline__)) void report()
	{
		const double iterations = static_cast<double>(state_.max_iterations);
		std::vector<double> sums;
		const double intervals = static_cast<double>(meter_.take(sums));

		for (size_t i = 0; i < quantities_.size(); i++) {
			quantities_[i].sum = sums[i];
			quantities_[i].reads = intervals * read_costs_[i];
			quantities_[i].calls = intervals * call_costs_[i];
		}
		for (unsigned int i = 0; i < meter_.nr_events(); i++)
			state_.counters[quantities_[i].name] =
				benchmark::Counter(detail::count_of(quantities_[i]),
						   benchmark::Counter::kAvgIterations);
		for (const upmc_pair *metric = plan_->formulas; metric; metric = metric->next)
			state_.counters[metric->key] = benchmark::Counter(
				detail::value_of(metric->value, quantities_, iterations),
				benchmark::Counter::kAvgThreads);
	}

	benchmark::State &state_;
	upmc_plan *plan_ = nullptr;
	detail::meter meter_;
	bool usable_, running_ = false, paused_ = true, missed_a_pause_ = false;
	uint64_t stamp_ = 0; // of the benchmark's timer, at the latest resume
	std::vector<detail::quantity> quantities_;
	std::vector<double> read_costs_, call_costs_; // of one interval, for each quantity
};

} // namespace upmc

#endif // UPMC_GOOGLE_BENCHMARK_HPP
