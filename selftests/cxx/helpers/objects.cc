// SPDX-License-Identifier: MIT OR GPL-2.0-only
// <upmc.hpp>: "set" prints what a set counts, "moved" uses objects that were moved from, and
// anything else runs benchmarks within regions.
#include <cinttypes>
#include <cstring>
#include <utility>
#include <vector>

#include <upmc.hpp>

#define NOPS(n) __asm__ __volatile__(".rept " #n "\nnop\n.endr")

static void use_sets()
{
	// More than there are counters, unless each closes itself.
	for (int i = 0; i < 40; i++)
		upmc::set("instructions,instructions").reset();

	upmc::set first("instructions"), set(std::move(first));

	set.measure<1>([] {});
	uint64_t few = set.measure<1>([] { NOPS(10); })[0],
		 many = set.measure<1>([] { NOPS(110); })[0];

	std::printf("%s %" PRIu64 "\n", set.name(0), many - few);
	try {
		set.read<2>();
	} catch (const upmc::error &error) {
		std::printf("%d %s\n", error.code() == std::errc::invalid_argument, error.what());
	}
}

template <typename F> static void expect_refusal(F call)
{
	try {
		call();
	} catch (const upmc::error &error) {
		if (error.code() == std::errc::bad_file_descriptor &&
		    std::strstr(error.what(), "moved from"))
			return;
	}
	std::abort();
}

// NOLINTBEGIN(bugprone-use-after-move, clang-analyzer-cplusplus.Move)
static void use_moved_from()
{
	upmc::set set("ticks"), other(std::move(set));

	if (set.get() || set.size() || set.name(0))
		std::abort();
	expect_refusal([&] { set.start(); });
	expect_refusal([&] { set.stop(); });
	expect_refusal([&] { set.reset(); });
	expect_refusal([&] { set.read<1>(); });
	expect_refusal([&] { set.measure<1>([] { std::abort(); }); });

	set = std::move(other);
	set.read<1>();
	expect_refusal([&] { other.read<1>(); });

	upmc::error error(-EINVAL), moved(std::move(error));

	if (!error.what() || error.code() != moved.code())
		std::abort();
}
// NOLINTEND(bugprone-use-after-move, clang-analyzer-cplusplus.Move)

static void parse(int i)
{
	upmc::region region(std::string("parse"));
	UPMC_REGION("token");

	if (i % 3 == 0)
		throw std::runtime_error("bad");
}

static void use_regions()
{
	for (int i = 1; i <= 30; i++) {
		upmc::region region("request");

		try {
			parse(i);
		} catch (const std::runtime_error &) {
		}
	}
}

int main(int argc, char **argv) // NOLINT(bugprone-exception-escape): that fails the test
{
	std::vector<size_t> sizes;

	if (argc == 2 && !std::strcmp(argv[1], "set")) {
		use_sets();
		use_regions();
		return 0;
	}
	if (argc == 2 && !std::strcmp(argv[1], "moved")) {
		use_moved_from();
		return 0;
	}
	return upmc::bench_main(argc, argv, [&](upmc_bench *bench) {
		upmc::run(bench, "lambda", [] { NOPS(37); });
		upmc::run(
			bench, UPMC_JOB("set-up", .n = 1, .n_max = 2),
			[&](size_t n) { sizes.push_back(n); }, [] { NOPS(11); });
		UPMC_BENCH(bench, "block", .n = 4, .unit = "byte")
			NOPS(5);
		if (sizes.empty() || sizes.front() != 1 || sizes.back() != 2)
			std::abort();
	});
}
