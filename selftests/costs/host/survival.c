// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * survival REGIONS CHECKPOINTS: what it costs a job that its regions survive it. The job visits all
 * its regions, and then takes steps of 10 ms until it has seen so many further checkpoints.
 */
#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <upmc/region.h>
#include <upmc/timer.h>

#define TARGET_PERCENT 1.0

struct writes {
	long nr;
	double ns;
};

static double now_ns(void)
{
	struct upmc_times now;

	upmc_times_now(&now);
	return (double)now.elapsed_ns;
}

/* A checkpoint makes a new file before the old one goes, so the number of the inode changes. */
static ino_t file_number(const char *folder)
{
	DIR *directory = opendir(folder);
	const struct dirent *entry;
	ino_t number = 0;

	if (!directory)
		return 0;
	while ((entry = readdir(directory)))
		if (entry->d_name[0] != '.')
			number = entry->d_ino;
	closedir(directory);
	return number;
}

static void step(struct writes *writes, const char *folder)
{
	ino_t before = file_number(folder);
	double start, ns;

	upmc_region_begin("0");
	usleep(10000);
	start = now_ns();
	upmc_region_end("0");
	ns = now_ns() - start;
	if (file_number(folder) == before)
		return;
	writes->nr++;
	writes->ns += ns;
}

static void visit_all(long nr_regions)
{
	for (long i = 1; i < nr_regions; i++) {
		char name[24];

		snprintf(name, sizeof(name), "%ld", i);
		upmc_region_begin(name);
		upmc_region_end(name);
	}
}

int main(int argc, char **argv)
{
	const char *folder = getenv("UPMC_OUTPUT");
	struct writes first = { 0 }, later = { 0 };
	double start = now_ns(), run_ns, percent;
	long nr_regions, nr_writes;

	if (argc != 3 || !folder)
		return 2;
	nr_regions = strtol(argv[1], NULL, 10);
	nr_writes = strtol(argv[2], NULL, 10);
	step(&first, folder);
	visit_all(nr_regions);
	while (later.nr < nr_writes)
		step(&later, folder);

	run_ns = now_ns() - start;
	percent = 100 * (first.ns + later.ns) / run_ns;
	printf("%-10ld %10.2f %10.2f %10.1f %9.2f%% %7.0f%%  %s\n", nr_regions, first.ns / 1e6,
	       later.ns / 1e6 / (double)later.nr, run_ns / 1e9 / (double)later.nr, percent,
	       TARGET_PERCENT, percent < TARGET_PERCENT ? "met" : "MISSED");
	return percent >= TARGET_PERCENT;
}
