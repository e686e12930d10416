/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* How the library's functions fail. */
#ifndef UPMC_BASE_ERROR_H
#define UPMC_BASE_ERROR_H

#include <errno.h>

#define UPMC_ERRMSG_SIZE 512

/* Sets this thread's upmc_errmsg(), which may itself be one of the arguments. */
void upmc_set_errmsg(const char *format, ...) __attribute__((format(printf, 1, 2), cold));

/* Makes room for this thread's message, so that its later errors need no system call. */
void upmc_errmsg_reserve(void);

/* Evaluates to the negative errno @err, which is taken before the message can change errno. */
#define upmc_fail(err, ...)                   \
	({                                    \
		int upmc_err_ = (err);        \
		upmc_set_errmsg(__VA_ARGS__); \
		upmc_err_;                    \
	})

#define upmc_no_memory() upmc_fail(-ENOMEM, "out of memory")

#endif /* UPMC_BASE_ERROR_H */
