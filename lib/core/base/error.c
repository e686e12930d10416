// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * Each thread's last error message.
 *
 * The inline reads make all of the library's thread-local storage static, and a process has only
 * about 1.5 KiB of that for the libraries that it loads with dlopen(). So the message has a page of
 * its own. Unlike malloc(), mmap() may be called from a signal handler whose read has failed.
 */
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#include <upmc.h>

#include "base/error.h"
#include "base/exit_key.h"
#include "base/macros.h"

static __thread char *page;
static __thread const char *message;

static void unmap_page(void *address);
DEFINE_EXIT_KEY(unmap_page)

static void unmap_page(void *address)
{
	static __thread bool put_off;

	/* The program's own destructors may still want the message, so wait for their next round. */
	if (!put_off) {
		put_off = true;
		run_at_thread_exit(address);
		return;
	}
	message = NULL;
	page = NULL;
	munmap(address, UPMC_ERRMSG_SIZE);
}

void upmc_errmsg_reserve(void)
{
	void *address;

	if (page)
		return;
	address = mmap(NULL, UPMC_ERRMSG_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
		       -1, 0);
	if (address == MAP_FAILED)
		return;
	page = address;
	/* If this fails, the page outlives the thread. */
	run_at_thread_exit(address);
}

UPMC_PRIVATE void upmc_set_errmsg(const char *format, ...)
{
	char text[UPMC_ERRMSG_SIZE] = "";
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);

	upmc_errmsg_reserve();
	if (page)
		message = memcpy(page, text, sizeof(text));
	else
		message = "out of memory, also for the error's message";
}

const char *upmc_errmsg(void)
{
	return message ?: "no error";
}
