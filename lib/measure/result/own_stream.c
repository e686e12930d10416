// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <unistd.h>

#include "result/own_stream.h"

static ssize_t write_if_own(void *cookie, const char *bytes, size_t size)
{
	const struct upmc_own_stream *own = cookie;
	size_t done = 0;

	if (getpid() != own->pid)
		return (ssize_t)size;
	while (done < size) {
		ssize_t written = write(own->fd, bytes + done, size - done);

		if (written < 0)
			return -1;
		done += written;
	}
	return (ssize_t)size;
}

FILE *upmc_own_stream_open(struct upmc_own_stream *own, int fd)
{
	*own = (struct upmc_own_stream){ .fd = fd, .pid = getpid() };
	return fopencookie(own, "w", (cookie_io_functions_t){ .write = write_if_own });
}
