// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Compares two implementations of CRC-32, per call and per byte. `make demo` runs this. */
#include <stdint.h>
#include <stdio.h>

#include <upmc/bench.h>

#define POLYNOMIAL 0xedb88320

static uint8_t message[4096];
static uint32_t table[256];

static uint32_t shift_byte_out(uint32_t crc)
{
	for (int bit = 0; bit < 8; bit++)
		crc = crc >> 1 ^ (crc & 1 ? POLYNOMIAL : 0);
	return crc;
}

static uint32_t crc_by_bit(const uint8_t *data, size_t size)
{
	uint32_t crc = UINT32_MAX;

	for (size_t i = 0; i < size; i++)
		crc = shift_byte_out(crc ^ data[i]);
	return ~crc;
}

static uint32_t crc_by_table(const uint8_t *data, size_t size)
{
	uint32_t crc = UINT32_MAX;

	for (size_t i = 0; i < size; i++)
		crc = crc >> 8 ^ table[(crc ^ data[i]) & 0xff];
	return ~crc;
}

static void benchmarks(struct upmc_bench *bench)
{
	UPMC_BENCH(bench, "crc32-by-bit", .n = 64, .n_max = sizeof(message), .n_factor = 64,
		   .unit = "byte")
		upmc_keep(crc_by_bit(message, upmc_n));

	UPMC_BENCH(bench, "crc32-by-table", .n = 64, .n_max = sizeof(message), .n_factor = 64,
		   .unit = "byte")
		upmc_keep(crc_by_table(message, upmc_n));
}

int main(int argc, char **argv)
{
	for (uint32_t byte = 0; byte < 256; byte++)
		table[byte] = shift_byte_out(byte);
	for (size_t i = 0; i < sizeof(message); i++)
		message[i] = (uint8_t)(i * i);

	if (crc_by_bit(message, sizeof(message)) != crc_by_table(message, sizeof(message))) {
		fputs("the two implementations disagree\n", stderr);
		return 1;
	}
	return upmc_bench_main(argc, argv, NULL, benchmarks);
}
