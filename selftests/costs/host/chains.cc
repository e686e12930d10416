// SPDX-License-Identifier: MIT OR GPL-2.0-only
// The runner against the true time of chains of dependent multiplications, with Google Benchmark
// beside it. A chain of N takes N latencies, and one long enough to hide a loop gives the latency.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#include <benchmark/benchmark.h>

#include <upmc/bench.h>

// The register is one that compiled code leaves alone, so that a chain goes on from call to call.
#if defined(__x86_64__)
#define CLEAR "xorpd %%xmm15, %%xmm15"
#define MULTIPLY "mulpd %%xmm15, %%xmm15"
#define REGISTER "xmm15"
#elif defined(__aarch64__)
#define CLEAR "movi d31, #0"
#define MULTIPLY "fmul d31, d31, d31"
#define REGISTER "v31"
#else
#error "this needs a multiplication for the architecture"
#endif

namespace
{

const int rounds = 15;
const double tolerance = 0.1;

template <int N> inline __attribute__((always_inline)) void chain()
{
	asm volatile(".rept %c0\n" MULTIPLY "\n.endr" : : "i"(N) : REGISTER);
}

template <int N> __attribute__((noinline)) void function(void *, size_t)
{
	chain<N>();
}

double median(std::vector<double> values)
{
	std::sort(values.begin(), values.end());
	return values[values.size() / 2];
}

// This uses neither library.
double latency_ns()
{
	std::vector<double> times;

	asm volatile(CLEAR : : : REGISTER);
	for (int sample = 0; sample < 21; sample++) {
		auto start = std::chrono::steady_clock::now();

		for (int i = 0; i < 200; i++)
			chain<250>();
		std::chrono::duration<double, std::nano> time =
			std::chrono::steady_clock::now() - start;
		times.push_back(time.count() / (200 * 250));
	}
	return median(times);
}

// Writes to more memory than the caches hold.
void evict(void *, size_t)
{
	static std::vector<char> memory(64 << 20);

	for (size_t i = 0; i < memory.size(); i += 64)
		memory[i]++;
	upmc_keep(memory.data());
}

template <int N> void as_block(upmc_bench *bench)
{
	UPMC_BENCH(bench, "chain")
		chain<N>();
}

template <int N, void (*setup)(void *, size_t)> void as_function(upmc_bench *bench)
{
	const upmc_job job = UPMC_JOB("chain", .run = function<N>, .setup = setup);

	upmc_bench_run(bench, &job);
}

template <int N> void after_pause(upmc_bench *bench)
{
	UPMC_BENCH(bench, "chain") {
		upmc_bench_pause(bench);
		chain<50>();
		upmc_bench_resume(bench);
		chain<N>();
	}
}

template <int N> void peer_block(benchmark::State &state)
{
	for (auto _ : state)
		chain<N>();
}

template <int N> void peer_function(benchmark::State &state)
{
	void (*run)(void *, size_t) = function<N>;

	upmc_hide(run);
	for (auto _ : state)
		run(nullptr, 0);
}

template <int N> void peer_pause(benchmark::State &state)
{
	for (auto _ : state) {
		state.PauseTiming();
		chain<50>();
		state.ResumeTiming();
		chain<N>();
	}
}

struct row {
	const char *kind;
	int length;
	bool may_be_bound;
	void (*ours)(upmc_bench *bench);
	void (*peer)(benchmark::State &state); // or nullptr
};

#define BLOCK(n)                                              \
	{                                                     \
		"block", n, false, as_block<n>, peer_block<n> \
	}
#define FUNCTION(n)                                                               \
	{                                                                         \
		"function", n, (n) < 8, as_function<n, nullptr>, peer_function<n> \
	}
#define PAUSE(n)                                                             \
	{                                                                    \
		"after a pause", n, (n) < 100, after_pause<n>, peer_pause<n> \
	}
#define SET_UP(n)                                                                     \
	{                                                                             \
		"after a set-up", n, (n) < 1000, as_function<n, function<0>>, nullptr \
	}

const row rows[] = {
	BLOCK(1),    BLOCK(2),	   BLOCK(3),	 BLOCK(5),	BLOCK(8),    BLOCK(16),
	BLOCK(32),   BLOCK(100),   FUNCTION(1),	 FUNCTION(2),	FUNCTION(3), FUNCTION(5),
	FUNCTION(8), FUNCTION(16), FUNCTION(32), FUNCTION(100), PAUSE(8),    PAUSE(32),
	PAUSE(100),  SET_UP(8),	   SET_UP(200),	 SET_UP(1000),
};

struct figure {
	double median, ns; // the second is the bound, if there is one
	bool is_bound;
	double doubt; // of the reads, which the table gives as "give or take"
};

figure run_ours(void (*job)(upmc_bench *bench))
{
	upmc_bench_opts opts = {};
	const upmc_result *result;
	upmc_bench *bench;

	opts.events = "";
	opts.warm_up_us = 2000;
	if (upmc_bench_open(&bench, &opts) == 0)
		job(bench);
	if (!bench || upmc_bench_result(bench, &result)) {
		std::fprintf(stderr, "%s\n", upmc_errmsg());
		std::exit(EXIT_FAILURE);
	}
	const upmc_metric *time = result->benchmarks->metrics;
	double bound = upmc_metric_bound(result->benchmarks, time);
	figure found = { time->median, std::isnan(bound) ? time->median : bound, !std::isnan(bound),
			 static_cast<double>(time->doubt) /
				 static_cast<double>(result->benchmarks->batch) };

	upmc_bench_close(bench);
	return found;
}

struct reporter : benchmark::BenchmarkReporter {
	std::vector<double> times;

	bool ReportContext(const Context &) override
	{
		return true;
	}

	void ReportRuns(const std::vector<Run> &runs) override
	{
		for (const Run &run : runs)
			times.push_back(run.GetAdjustedCPUTime());
	}
};

double run_peer(const row &job)
{
	reporter found;

	if (!job.peer)
		return NAN;
	benchmark::ClearRegisteredBenchmarks();
	benchmark::RegisterBenchmark("chain", job.peer)->MinTime(0.005);
	benchmark::RunSpecifiedBenchmarks(&found);
	return found.times.front();
}

// The core's clock drifts, so each figure is taken in latencies of that moment.
bool measure(const row &job)
{
	std::vector<double> latencies, ours, peers, doubts;
	int bounds = 0;

	for (int round = 0; round < rounds; round++) {
		double before = latency_ns();
		figure found = run_ours(job.ours);
		double between = latency_ns(), peer = run_peer(job);

		latencies.push_back(between);
		ours.push_back(found.ns / ((before + between) / 2));
		if (job.peer)
			peers.push_back(peer / ((between + latency_ns()) / 2));
		doubts.push_back(found.doubt / between);
		bounds += found.is_bound;
	}

	double latency = median(latencies), length = median(ours);
	bool is_bound = bounds > rounds / 2, met;
	double allowed = tolerance * job.length;

	// A long batch has next to no doubt, so this matters only after a pause or a set-up.
	if (job.may_be_bound)
		allowed = std::max(allowed, median(doubts));
	if (is_bound)
		met = job.may_be_bound && length >= (1 - tolerance) * job.length;
	else
		met = std::fabs(length - job.length) <= allowed;
	std::printf("%-20s %6d %9.2f  %2s %8.2f", job.kind, job.length, job.length * latency,
		    is_bound ? "<=" : "", length * latency);
	if (job.peer)
		std::printf(" %9.2f", median(peers) * latency);
	else
		std::printf(" %9s", "-");
	std::printf("  %-23s %s\n", job.may_be_bound ? "10%, or as it is marked" : "10%",
		    met ? "met" : "MISSED");
	return met;
}

bool measure_cold()
{
	const double most_ns = 100;
	std::vector<double> medians(rounds);

	for (double &one : medians)
		one = run_ours(as_function<0, evict>).median;
	bool met = median(medians) <= most_ns;

	std::printf(
		"An empty function after a set-up of 64 MiB: %.0f ns, with a target of %.0f  %s\n",
		median(medians), most_ns, met ? "met" : "MISSED");
	return met;
}

} // namespace

int main(int argc, char **argv)
{
	int status = EXIT_SUCCESS;

	benchmark::Initialize(&argc, argv);
	std::puts("Chains of multiplications, in ns; the peer is Google Benchmark");
	std::printf("%-20s %6s %9s %12s %9s  %s\n", "", "length", "true", "upmc", "peer", "target");
	for (const row &job : rows)
		if (!measure(job))
			status = EXIT_FAILURE;
	if (!measure_cold())
		status = EXIT_FAILURE;
	return status;
}
