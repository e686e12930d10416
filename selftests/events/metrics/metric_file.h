/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
#ifndef METRIC_FILE_H
#define METRIC_FILE_H

#include <stdio.h>
#include <stdlib.h>

/* Makes @content the file of UPMC_METRICS. */
static inline void use_file(const char *content)
{
	FILE *file = tmpfile();
	char path[32];

	fputs(content, file);
	fflush(file);
	sprintf(path, "/proc/self/fd/%d", fileno(file));
	setenv("UPMC_METRICS", path, 1);
}

#endif /* METRIC_FILE_H */
