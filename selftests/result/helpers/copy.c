// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Reads a result file and writes it again. */
#include "results.h"

int main(int argc, char **argv)
{
	struct upmc_result *result = NULL;
	int err = argc != 3 || read_result(&result, argv[1]) || upmc_result_write(result, argv[2]);

	if (err)
		fprintf(stderr, "%s\n", upmc_errmsg());
	upmc_result_free(result);
	return err;
}
