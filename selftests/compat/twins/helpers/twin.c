// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The calls of twin.F, in C. */
#include <papi.h>
#include <stdio.h>

#include "workload.h"

int main(void)
{
	int check[11];

	check[0] = PAPI_hl_read("outer");
	check[1] = PAPI_hl_region_begin("outer");
	check[2] = PAPI_hl_read("outer");
	for (int i = 1; i <= 2; i++) {
		check[1 + 2 * i] = PAPI_hl_region_begin("inner loop");
		spin(1000 * i);
		check[2 + 2 * i] = PAPI_hl_region_end("inner loop");
	}
	check[7] = PAPI_hl_region_end("outer");
	check[8] = PAPI_hl_stop();
	check[9] = PAPI_hl_stop();
	check[10] = PAPI_hl_region_end("outer");

	for (int i = 0; i < 11; i++)
		printf("%d%c", check[i], i < 10 ? ' ' : '\n');
	return 0;
}
