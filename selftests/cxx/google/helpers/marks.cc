// SPDX-License-Identifier: MIT OR GPL-2.0-only
// Google Benchmarks whose counters miss work or take in pauses, and their sound twins.
#include <thread>

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <upmc/google_benchmark.hpp>

static void touch(size_t pages)
{
	const size_t page = sysconf(_SC_PAGESIZE);
	void *memory = mmap(nullptr, pages * page, PROT_READ | PROT_WRITE,
			    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	madvise(memory, pages * page, MADV_NOHUGEPAGE);
	for (size_t i = 0; i < pages; i++)
		static_cast<volatile char *>(memory)[i * page] = 1;
	munmap(memory, pages * page);
}

static void sound(benchmark::State &state)
{
	for (auto state : upmc::counters(state, "page-faults")) {
		state.PauseTiming();
		touch(100);
		state.ResumeTiming();
		touch(10);
		state.SetIterationTime(1e-3);
	}
}
BENCHMARK(sound)->Iterations(50)->UseManualTime()->Threads(1)->Threads(4);

static void uneven(benchmark::State &state)
{
	const size_t pages = 1 + 200 * state.thread_index();

	for (auto _ : upmc::counters(state, "page-faults"))
		touch(pages);
}
BENCHMARK(uneven)->Iterations(20)->Threads(3);

static void helper(benchmark::State &state)
{
	state.SetLabel("mine");
	for (auto _ : upmc::counters(state, "page-faults"))
		std::thread(touch, 1000).join();
}
BENCHMARK(helper)->Iterations(10)->Threads(1)->Threads(2);

static void child(benchmark::State &state)
{
	for (auto _ : upmc::counters(state, "page-faults")) {
		if (fork() == 0) {
			touch(1000);
			_exit(0);
		}
		wait(nullptr);
	}
}
BENCHMARK(child)->Iterations(10);

// Bit 0 of the argument sends the pause past the counters, and bit 1 the resume.
static void stray(benchmark::State &state)
{
	state.SetLabel("mine");
	for (auto loop : upmc::counters(state, "page-faults")) {
		if (state.range(0) & 1)
			state.PauseTiming();
		else
			loop.PauseTiming();
		touch(100);
		if (state.range(0) & 2)
			state.ResumeTiming();
		else
			loop.ResumeTiming();
	}
}
BENCHMARK(stray)->DenseRange(1, 3)->Iterations(1);

BENCHMARK_MAIN();
