// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The list of core PMUs is read once where it cannot change, and each time where it can. */
#include <sched.h>
#include <sys/mount.h>
#include <sys/stat.h>

#include <upmc/events.h>

#include <kselftest_harness.h>

#define PMUS "/sys/bus/event_source/devices"
#define CPUS "/sys/devices/system/cpu"

static void put(const char *folder, const char *name, const char *line)
{
	char path[128];
	FILE *file;

	snprintf(path, sizeof(path), "%s/%s", folder, name);
	file = fopen(path, "w");
	if (!file || fprintf(file, "%s\n", line) < 0 || fclose(file))
		abort();
}

/* Makes this process see a machine with four CPUs, and with no PMU so far. */
static void pretend_machine(void)
{
	if (unshare(CLONE_NEWNS) || mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) ||
	    mount("none", PMUS, "tmpfs", 0, NULL) || mount("none", CPUS, "tmpfs", 0, NULL) ||
	    chdir(PMUS))
		abort();
	put(CPUS, "present", "0-3");
}

static void add_pmu(const char *name, const char *type, const char *cpus)
{
	if (mkdir(name, 0755))
		abort();
	put(name, "type", type);
	if (cpus)
		put(name, "cpus", cpus);
}

static unsigned int count_pmus(void)
{
	struct upmc_pmu_info pmu = { .size = sizeof(pmu) };
	unsigned int nr = 0;

	while (!upmc_core_pmu(nr, &pmu))
		nr++;
	return nr;
}

TEST(a_pmu_that_lists_all_cpus_is_read_once)
{
	pretend_machine();
	add_pmu("armv8_pmuv3", "8", "0-3");
	EXPECT_EQ(1, count_pmus());
	ASSERT_EQ(0, unlink("armv8_pmuv3/type"));
	EXPECT_EQ(1, count_pmus());
}

TEST(a_pmu_without_a_list_is_read_once)
{
	pretend_machine();
	add_pmu("breakpoint", "5", NULL);
	add_pmu("cpu", "4", NULL);
	EXPECT_EQ(1, count_pmus());
	ASSERT_EQ(0, unlink("cpu/type"));
	EXPECT_EQ(1, count_pmus());
}

TEST(pmus_that_come_late_are_seen)
{
	pretend_machine();
	EXPECT_EQ(0, count_pmus());
	add_pmu("cpu_core", "4", "0-1");
	EXPECT_EQ(1, count_pmus());
	add_pmu("cpu_atom", "8", "2-3");
	EXPECT_EQ(2, count_pmus());
}

/* The CPUs of the first are all offline. */
TEST(an_empty_list_does_not_stand_for_all_cpus)
{
	pretend_machine();
	add_pmu("cpu_atom", "8", "");
	add_pmu("cpu_core", "4", "0-1");
	EXPECT_EQ(2, count_pmus());
}

TEST_HARNESS_MAIN
