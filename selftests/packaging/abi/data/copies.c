// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Loads each library that its arguments name, and opens a set with each. */
#include <dlfcn.h>
#include <err.h>
#include <stddef.h>

#include <upmc.h>

int main(int argc, char **argv)
{
	__typeof__(upmc_open) *open_set, *last = NULL;
	struct upmc_set *set;

	for (int i = 1; i < argc; i++) {
		void *library = dlopen(argv[i], RTLD_NOW);

		if (!library)
			errx(1, "%s", dlerror());
		open_set = dlsym(library, "upmc_open");
		if (open_set == last || open_set(&set, "ticks", NULL))
			errx(1, "%s is not a working copy of its own", argv[i]);
		last = open_set;
	}
	return 0;
}
