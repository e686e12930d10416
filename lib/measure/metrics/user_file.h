/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The user's file of metrics. It is read for each use, and parsed only when its text has changed. */
#ifndef UPMC_METRICS_USER_FILE_H
#define UPMC_METRICS_USER_FILE_H

#include "metrics/index.h"

#define UPMC_MAX_METRIC_FILE_BYTES (256 << 10)

struct upmc_user_file {
	struct upmc_index index; /* its own definitions, and then the built-in ones */
	_Atomic unsigned int nr_users;
	char *text; /* as it was read */
	char *pieces; /* a copy of that, which the items point into */
	struct upmc_definition items[];
};

/* Each of these gives a file that the caller must put, or NULL with an error. */
int upmc_user_file_get(struct upmc_user_file **file, const char *path);
int upmc_user_file_parse(struct upmc_user_file **file, const char *text, const char *path);

void upmc_user_file_put(struct upmc_user_file *file);

#endif /* UPMC_METRICS_USER_FILE_H */
