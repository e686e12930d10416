// SPDX-License-Identifier: MIT OR GPL-2.0-only
// Google Benchmarks of a known length.
#include <upmc/google_benchmark.hpp>

#define NOPS(n) __asm__ __volatile__(".rept " #n "\nnop\n.endr")

static void plain(benchmark::State &state)
{
	for (auto _ : upmc::counters(state, "instructions,twice=2*instructions"))
		NOPS(100);
}
BENCHMARK(plain)->Iterations(1000);
BENCHMARK(plain)->Name("threads")->Iterations(1000)->Threads(3);
BENCHMARK(plain)->Name("chosen")->MinTime(0.001);

static void paused(benchmark::State &state)
{
	for (auto state : upmc::counters(state, "instructions")) {
		state.PauseTiming();
		for (int64_t i = state.range(0); i; i--)
			NOPS(50);
		state.ResumeTiming();
		NOPS(100);
	}
}
BENCHMARK(paused)->Arg(1)->Arg(100)->Iterations(200);

// In a guest a cycle is an instruction, and both take a nanosecond.
static void footing(benchmark::State &state)
{
	for (auto state :
	     upmc::counters(state, "cycles,instructions,ns=time,same=1000*instructions/cycles")) {
		state.PauseTiming();
		state.ResumeTiming();
		NOPS(100);
	}
}
// Each repetition is so short that most meet neither a tick nor another task.
BENCHMARK(footing)->Iterations(100)->Repetitions(21)->ReportAggregatesOnly();

static void usual(benchmark::State &state)
{
	for (auto _ : upmc::counters(state))
		NOPS(100);
}
BENCHMARK(usual)->Iterations(1000);

static void kernel(benchmark::State &state)
{
	for (auto _ : upmc::counters(state, "instructions:k"))
		NOPS(100);
}
BENCHMARK(kernel)->Iterations(1000);

static void misspelt(benchmark::State &state)
{
	for (auto _ : upmc::counters(state, "instructons"))
		abort();
}
BENCHMARK(misspelt);

BENCHMARK_MAIN();
