// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The names of the kernel's tables for RISC-V, beside what perf's own generator makes of them. */
#include <inttypes.h>

#include <kselftest_harness.h>

#include <upmc/events.h>

#include "kmod/riscv/riscv.h"

static bool encodes_to(const char *name, uint64_t config)
{
	struct upmc_encoding encoding = { .size = sizeof(encoding) };

	if (upmc_event_encode(name, &encoding))
		printf("# %s\n", upmc_errmsg());
	fflush(stdout);
	return encoding.config == config;
}

/* Checks the events that follow in the oracle. A process loads only a few tables. */
static int check_table(void *file)
{
	unsigned int nr = 0;
	uint64_t config;
	char name[160];

	/* NOLINTNEXTLINE(cert-err34-c) */
	for (; fscanf(file, "event %159s %" SCNx64 " 0 0\n", name, &config) == 2; nr++)
		if (!encodes_to(name, config))
			return 1;
	return nr < 10;
}

TEST(every_table_gives_perfs_encodings)
{
	static char text[1 << 17];
	FILE *oracle = fopen("oracle", "r");
	unsigned int nr = 0;
	char line[256], cpu[64];

	ASSERT_NE(NULL, oracle);
	oracle = fmemopen(text, fread(text, 1, sizeof(text), oracle), "r");
	setenv("UPMC_EVENT_TABLES", "tables", 1);
	while (fgets(line, sizeof(line), oracle)) {
		if (sscanf(line, "table %*s %63s", cpu) != 1)
			continue;
		setenv("UPMC_CPUID", cpu, 1);
		EXPECT_EQ(0, reap(spawn(check_table, oracle))) TH_LOG("%s", cpu);
		nr++;
	}
	EXPECT_LE(9, nr);
}

/* The two tables have this event in common, and only the P550's has the other. */
TEST(the_core_is_known_by_its_registers)
{
	struct upmc_encoding encoding = { .size = sizeof(encoding) };

	setenv("UPMC_EVENT_TABLES", "tables", 1);
	if (boot_is("exact")) {
		EXPECT_ERROR(upmc_event_encode("integer_load_retired", &encoding), ENOENT,
			     "unknown");
		return;
	}
	EXPECT_TRUE(encodes_to("INTEGER_LOAD_RETIRED", 0x200));
	EXPECT_EQ(boot_is("p550"), !upmc_event_encode("utlb_hit", &encoding));
}

TEST_HARNESS_MAIN
