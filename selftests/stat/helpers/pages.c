// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* pages N: touches N pages, which takes as many page faults and as much memory. */
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	size_t page = getpagesize(), size = strtoul(argv[1], NULL, 10) * page;
	char *memory =
		mmap(NULL, size + page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (memory == MAP_FAILED)
		return EXIT_FAILURE;
	madvise(memory, size + page, MADV_NOHUGEPAGE);
	for (size_t i = 0; i < size; i += page)
		((volatile char *)memory)[i] = 1;
	return EXIT_SUCCESS;
}
