/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Work that counts the same on any machine. */
#ifndef UPMC_TEST_PAGES_H
#define UPMC_TEST_PAGES_H

#include <sys/mman.h>
#include <unistd.h>

/* Causes a hundred page faults @n times, so that a few stray ones round away. */
static inline void fault_hundreds(long n)
{
	long page = sysconf(_SC_PAGESIZE), size = 100 * n * page;
	char *pages = (char *)mmap(NULL, size, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	madvise(pages, size, MADV_NOHUGEPAGE);
	for (long offset = 0; offset < size; offset += page)
		*(volatile char *)(pages + offset) = 1;
	munmap(pages, size);
}

#endif /* UPMC_TEST_PAGES_H */
