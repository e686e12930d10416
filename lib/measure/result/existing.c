// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <stdbool.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "result/existing.h"
#include "result/result.h"

/* How a result file starts. Another program may have added spaces and reordered the members. */
static const char start[] = "{\"format\":\"" UPMC_RESULT_FORMAT "\"";

static int next_visible(FILE *file)
{
	int c;

	do
		c = getc(file);
	while (c == ' ' || c == '\t' || c == '\r' || c == '\n');
	return c;
}

/* This does not parse the file, because a damaged result counts too. */
static bool looks_like_a_result(FILE *file)
{
	const char *member = start + 1;
	bool only_the_start = true;
	size_t matched = 0;
	int c = next_visible(file);

	if (c != '{')
		return c == EOF;
	while (member[matched]) {
		c = next_visible(file);
		if (c == EOF)
			return only_the_start;
		if (c != member[matched]) {
			only_the_start = false;
			matched = 0;
		}
		if (c == member[matched])
			matched++;
	}
	return true;
}

static int check_content(const char *path)
{
	FILE *file = fopen(path, "re");
	bool is_result;
	int err = 0;

	if (!file)
		return upmc_fail(-errno, "will not replace %.300s, which cannot be read: %m", path);
	is_result = looks_like_a_result(file);
	if (ferror(file))
		err = upmc_fail(-errno, "will not replace %.300s, which cannot be read: %m", path);
	else if (!is_result)
		err = upmc_fail(
			-EEXIST,
			"will not replace %.300s, which is not a upmc result file; choose another name, or remove it",
			path);
	fclose(file);
	return err;
}

int upmc_check_replaceable(const char *path)
{
	struct stat status;

	if (stat(path, &status)) {
		if (errno == ENOENT)
			return 0;
		return upmc_fail(-errno, "cannot write %.300s: %m", path);
	}
	if (!S_ISREG(status.st_mode))
		return upmc_fail(-EEXIST, "will not replace %.300s, which is not a regular file",
				 path);
	/* A rename would replace it all the same. */
	if (access(path, W_OK))
		return upmc_fail(-errno, "will not replace %.300s, which is read-only", path);
	return check_content(path);
}
