// SPDX-License-Identifier: MIT OR GPL-2.0-only
// A benchmark in C++ of another library: zlib's compression at two levels.
#include <vector>

#include <upmc.hpp>
#include <zlib.h>

constexpr size_t text_size = 20000;

int main(int argc, char **argv)
{
	std::vector<Bytef> text(text_size), packed(compressBound(text_size));

	for (size_t i = 0; i < text.size(); i++)
		text[i] = static_cast<Bytef>('a' + i * i / 7 % 1009 % 26);

	return upmc::bench_main(argc, argv, [&](upmc_bench *bench) {
		for (int level : { 1, 6 })
			upmc::run(bench, "compress-" + std::to_string(level), [&] {
				uLongf size = packed.size();

				upmc_keep(compress2(packed.data(), &size, text.data(), text.size(),
						    level));
			});
	});
}
