// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* A file is refused with a message, or can be printed, written and read again. */
#include <assert.h>
#include <unistd.h>

#include <upmc/bench.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static int read_and_close(struct upmc_result **result, FILE *file)
{
	int err = upmc_result_read(result, file, "input");

	fclose(file);
	return err;
}

static void print(const struct upmc_result *result)
{
	FILE *nowhere = fopen("/dev/null", "w");

	upmc_result_print_conditions(nowhere, result);
	for (const struct upmc_benchmark *item = result->benchmarks; item; item = item->next)
		upmc_bench_print(nowhere, &item, 1);
	fclose(nowhere);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct upmc_result *result, *copy = NULL;
	char path[64];
	int err;

	if (!size)
		return 0;
	if (read_and_close(&result, fmemopen((void *)data, size, "r"))) {
		assert(!result && *upmc_errmsg());
		return 0;
	}
	print(result);
	snprintf(path, sizeof(path), "/dev/shm/upmc-fuzz-%d.json", getpid());
	err = upmc_result_write(result, path);
	if (!err)
		err = read_and_close(&copy, fopen(path, "r"));
	unlink(path);
	assert(!err);
	upmc_result_free(copy);
	upmc_result_free(result);
	return 0;
}
