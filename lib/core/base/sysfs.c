// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/sysfs.h"

bool upmc_read_line(char *line, size_t size, const char *format, ...)
{
	char path[256];
	ssize_t length;
	va_list args;
	int fd;

	va_start(args, format);
	length = vsnprintf(path, sizeof(path), format, args);
	va_end(args);

	if ((size_t)length >= sizeof(path))
		return false;
	fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return false;
	length = read(fd, line, size - 1);
	close(fd);
	if (length < 0)
		return false;
	line[length] = '\0';
	line[strcspn(line, "\n")] = '\0';
	return true;
}

/* @text has room for @limit bytes and a terminator. */
static int read_text(char *text, FILE *file, size_t limit)
{
	size_t size = fread(text, 1, limit + 1, file);

	if (ferror(file))
		return -errno;
	if (size > limit)
		return -EFBIG;
	if (memchr(text, '\0', size))
		return -EILSEQ;
	text[size] = '\0';
	return 0;
}

int upmc_read_file(char **text, const char *path, size_t limit)
{
	FILE *file = fopen(path, "re");
	int err = -ENOMEM;

	*text = NULL;
	if (!file)
		return -errno;
	*text = malloc(limit + 1);
	if (*text)
		err = read_text(*text, file, limit);
	fclose(file);
	if (err) {
		free(*text);
		*text = NULL;
	}
	return err;
}
