// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* A program for the old enabler modules: it succeeds if it can read a running cycle counter. */
#include "workload.h"

int main(void)
{
	uint64_t before = bare_read();

	spin(100);
	return bare_read() == before;
}
