/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * If one thread forks while another writes to a stream, the child inherits the buffer, and its
 * exit() writes that into the file a second time. This stream writes only for its own process.
 */
#ifndef UPMC_RESULT_OWN_STREAM_H
#define UPMC_RESULT_OWN_STREAM_H

#include <stdio.h>
#include <sys/types.h>

struct upmc_own_stream {
	int fd;
	pid_t pid;
};

/* Gives a stream onto @fd, or NULL. @own must outlive it, and closing it leaves @fd open. */
FILE *upmc_own_stream_open(struct upmc_own_stream *own, int fd);

#endif /* UPMC_RESULT_OWN_STREAM_H */
