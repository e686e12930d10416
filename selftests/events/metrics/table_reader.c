// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Event tables that are damaged, too large or missing. */
#include <kselftest_harness.h>

#include "events/table.h"
#include "workload.h"

static char folder[] = "/tmp/upmc-tables-XXXXXX";

static void put(const char *name, const char *text, long size)
{
	FILE *file = fopen(name, "w");

	fputs(text, file);
	for (; size > 0; size--)
		fputc('#', file);
	fclose(file);
}

static int encode(struct upmc_encoding *encoding)
{
	encoding->size = sizeof(*encoding);
	return upmc_event_encode("my.event", encoding);
}

TEST(faults_are_named_and_a_good_table_is_read)
{
	struct upmc_encoding encoding;

	ASSERT_NE(NULL, mkdtemp(folder));
	ASSERT_EQ(0, chdir(folder));
	setenv("UPMC_EVENT_TABLES", folder, 1);
	ASSERT_OK(upmc_event_encode("cycles", &(struct upmc_encoding){ .size = sizeof(encoding) }));
	EXPECT_ERROR(encode(&encoding), EBADMSG, "/index: No such file");
	put("index", "(\tmine\n", 0);
	EXPECT_ERROR(encode(&encoding), EBADMSG, "index is damaged at \"(\"");
	put("index", "Nonesuch\tother\n.\tmine\n", 0);
	put("mine", "my.event\t\tevent=0x11\t0\tfine\nmy.other\t\tevent=0x1", 0);
	EXPECT_ERROR(encode(&encoding), EBADMSG, "mine is damaged in line 2");
	put("mine", "", UPMC_MAX_TABLE_BYTES + 1);
	EXPECT_ERROR(encode(&encoding), EBADMSG, "limit of 4194304 bytes");
	put("mine",
	    "my.event\tcpu_other\tevent=0x12\t0\tanother type's\nmy.event\t\tevent=0x11\t0\tfine\n",
	    0);
	ASSERT_OK(encode(&encoding));
	EXPECT_EQ(0x11, encoding.config);
	EXPECT_STREQ("fine", upmc_catalog_event(upmc_catalog_find("MY.EVENT"))->description);
	EXPECT_EQ(0, unlink("index") || unlink("mine") || rmdir(folder));
}

TEST_HARNESS_MAIN
