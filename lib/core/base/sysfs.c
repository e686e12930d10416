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

	fd = (size_t)length < sizeof(path) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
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

int upmc_read_file(char **text, const char *path, size_t limit)
{
	FILE *file = fopen(path, "re");
	size_t size;
	int err = 0;

	*text = file ? malloc(limit + 1) : NULL;
	if (!*text) {
		err = -errno;
	} else {
		size = fread(*text, 1, limit + 1, file);
		if (ferror(file))
			err = -errno;
		else if (size > limit)
			err = -EFBIG;
		else if (memchr(*text, '\0', size))
			err = -EILSEQ;
		else
			(*text)[size] = '\0';
	}
	if (file)
		fclose(file);
	if (err) {
		free(*text);
		*text = NULL;
	}
	return err;
}
