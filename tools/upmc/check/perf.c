// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The second opinion of "upmc check": plain perf events, used as their manual page shows. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <upmc/events.h>

#include "check/check.h"
#include "machine/facts.h"

/* The headers of Linux 5.10 lack this. */
#ifndef PERF_PMU_TYPE_SHIFT
#define PERF_PMU_TYPE_SHIFT 32
#endif

struct reading {
	uint64_t count;
	uint64_t enabled_ns;
	uint64_t running_ns;
};

static int read_events(struct reader *reader, uint64_t *counts)
{
	for (unsigned int i = 0; i < reader->nr; i++) {
		struct reading reading;

		if (read(reader->fds[i], &reading, sizeof(reading)) != sizeof(reading) ||
		    reading.running_ns != reading.enabled_ns)
			return -EBUSY;
		counts[i] = reading.count;
	}
	return 0;
}

static void close_events(struct reader *reader)
{
	while (reader->nr)
		close(reader->fds[--reader->nr]);
}

/* The ways to ask for an event on a machine with several core types. */
enum route {
	FIRST_PMU, /* a generic event, which goes to the first PMU that has it */
	EXTENDED_TYPE, /* the same with the PMU's type, which Arm's driver knows from Linux 6.6 */
	LISTED_NUMBER, /* the raw event that sysfs lists for the PMU */
};

/* The library's own way of naming events is what is being checked, so this asks sysfs. */
static int find_listed_number(const struct upmc_pmu_info *pmu, enum upmc_generic generic,
			      __u64 *number)
{
	static const char *const names[UPMC_NR_GENERIC][2] = {
		[UPMC_GENERIC_CYCLES] = { "cpu-cycles", "cpu_cycles" },
		[UPMC_GENERIC_INSTRUCTIONS] = { "instructions", "inst_retired" },
		[UPMC_GENERIC_BRANCHES] = { "branch-instructions", "br_retired" },
	};
	char path[PATH_MAX], terms[64];

	for (size_t i = 0; i < ARRAY_SIZE(names[generic]) && names[generic][i]; i++) {
		snprintf(path, sizeof(path), "/sys/bus/event_source/devices/%s/events/%s",
			 pmu->name, names[generic][i]);
		if (!read_line(terms, sizeof(terms), path))
			continue;
		/* The line has the form "event=0x11". */
		*number = strtoull(strchrnul(terms, '0'), NULL, 16);
		return 0;
	}
	return -ENOENT;
}

/* The answer is kept, so that a trial which opens an event within its loop does the same each time. */
static const struct upmc_machine_info *this_machine(void)
{
	static struct upmc_machine_info machine;

	if (!machine.size) {
		machine.size = sizeof(machine);
		upmc_machine_info(&machine);
	}
	return &machine;
}

/* Returns the descriptor, or a negative errno. */
static int perf_event_open(const struct perf_event_attr *attr)
{
	int fd = (int)syscall(SYS_perf_event_open, attr, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);

	return fd < 0 ? -errno : fd;
}

static int open_event(struct reader *reader, enum upmc_generic generic, enum route route,
		      const struct upmc_pmu_info *pmu)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_HARDWARE,
		.config = generic,
		.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
		.pinned = 1,
		.exclude_kernel = !lacks_mode_filter(),
		.exclude_hv = !lacks_mode_filter(),
	};
	int fd;

	attr.config1 = this_machine()->perf_config1;
	if (route == EXTENDED_TYPE)
		attr.config |= (uint64_t)pmu->type << PERF_PMU_TYPE_SHIFT;
	if (route == LISTED_NUMBER) {
		attr.type = pmu->type;
		if (find_listed_number(pmu, generic, &attr.config))
			return -ENOENT;
	}
	fd = perf_event_open(&attr);
	/* A host that has passed the PMU through to a guest needs this. Some PMUs refuse it. */
	if (fd == -EOPNOTSUPP) {
		attr.exclude_guest = 1;
		fd = perf_event_open(&attr);
		if (fd < 0)
			return -EOPNOTSUPP;
	}
	if (fd < 0)
		return fd;
	reader->fds[reader->nr++] = fd;
	return 0;
}

static int open_events(struct reader *reader, unsigned int nr, enum route route,
		       const struct upmc_pmu_info *pmu)
{
	unsigned int wanted = nr ?: PAIR;
	uint64_t counts[MAX_COUNTERS];
	int err;

	for (unsigned int i = 0; i < wanted; i++) {
		bool cycles = !nr && i == CYCLES;

		err = open_event(reader, cycles ? UPMC_GENERIC_CYCLES : reader->event, route, pmu);
		if (err)
			goto close;
	}
	err = read_events(reader, counts);
	if (err)
		goto close;
	return 0;

close:
	close_events(reader);
	return err;
}

/* Only the PMU of this CPU's core type can run the events. */
static int open_on_any_pmu(struct reader *reader, unsigned int nr)
{
	struct upmc_pmu_info pmu = { .size = sizeof(pmu) };

	for (unsigned int i = 0; !upmc_core_pmu(i, &pmu); i++) {
		if (!open_events(reader, nr, EXTENDED_TYPE, &pmu))
			return 0;
		if (!open_events(reader, nr, LISTED_NUMBER, &pmu))
			return 0;
	}
	return -EBUSY;
}

/* Gives the reader the page of its cycles, if they can be read through that. */
static void map_page(struct reader *reader)
{
	struct perf_event_mmap_page *page;

	if (!(this_machine()->flags & UPMC_MACHINE_PERF_USER_READ))
		return;
	page = mmap(NULL, getpagesize(), PROT_READ, MAP_SHARED, reader->fds[CYCLES], 0);
	if (page == MAP_FAILED)
		return;
	if (page->cap_user_rdpmc && page->index)
		reader->page = page;
	else
		munmap(page, getpagesize());
}

bool perf_may_not_filter(void)
{
	return this_machine()->flags & UPMC_MACHINE_PERF_MAY_NOT_FILTER && !lacks_mode_filter();
}

/* The module may have a filter where perf sets none, as with kernel.perf_user_access at 2. */
static bool perf_sets_no_filter(void)
{
	static const struct upmc_opts opts = { .size = sizeof(opts), .backend = UPMC_BACKEND_PERF };
	static bool known, sets_none;
	struct upmc_set *set;

	if (known || !perf_may_not_filter())
		return sets_none;
	sets_none = upmc_open(&set, upmc_default_events(PAIR), &opts) == -EOPNOTSUPP;
	known = true;
	upmc_close(set);
	return sets_none;
}

int open_perf_reader_of(struct reader *reader, unsigned int nr, enum upmc_generic event)
{
	int err;

	*reader = (struct reader){ .read = read_events, .event = event };
	if (perf_sets_no_filter())
		return -EOPNOTSUPP;
	err = open_events(reader, nr, FIRST_PMU, NULL);
	if (err == -EBUSY)
		err = open_on_any_pmu(reader, nr);
	if (err)
		return err;
	if (!nr)
		map_page(reader);
	return 0;
}

int open_perf_reader(struct reader *reader, unsigned int nr)
{
	return open_perf_reader_of(reader, nr, UPMC_GENERIC_INSTRUCTIONS);
}

void close_perf_reader(struct reader *reader)
{
	if (reader->page)
		munmap(reader->page, getpagesize());
	close_events(reader);
}

void read_perf_page(struct reader *reader, unsigned int n)
{
	const struct perf_event_mmap_page *page = reader->page;

	while (n--) {
		uint32_t sequence;

		do {
			unsigned int shift;
			uint64_t raw = 0;
			uint32_t index;

			sequence = page->lock;
			upmc_barrier();
			index = page->index;
			shift = 64 - page->pmc_width;
			if (index)
				upmc_arch_read(upmc_arch_reader(index - 1), &raw);
			reader->value = page->offset + ((int64_t)(raw << shift) >> shift);
			upmc_barrier();
		} while (page->lock != sequence);
	}
}

void read_perf_syscall(struct reader *reader, unsigned int n)
{
	struct reading reading;

	while (n--) {
		if (read(reader->fds[CYCLES], &reading, sizeof(reading)) <= 0)
			return;
		reader->value = reading.count;
	}
}
