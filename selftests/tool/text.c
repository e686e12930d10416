// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Tables line up, and users' text stays text in them. */
#include <kselftest_harness.h>

#include "text/table.h"

static char output[4096];

/* Prints a table of a text and a number column; @cells ends with NULL. */
static const char *render(int (*print)(struct upmc_table *table, FILE *file),
			  const char *const *cells)
{
	FILE *file = fmemopen(output, sizeof(output), "w");
	struct upmc_table table = { 0 };

	upmc_table_column(&table, UPMC_COLUMN_TEXT, "NAME");
	upmc_table_column(&table, UPMC_COLUMN_NUMBER, "N");
	for (; *cells; cells++) {
		if (!strcmp(*cells, "FLUSH"))
			print(&table, file);
		else
			upmc_table_cell(&table, "%s", *cells);
	}
	print(&table, file);
	upmc_table_free(&table);
	fclose(file);
	return output;
}

#define ALIGNED(...) render(upmc_table_print, (const char *const[]){ __VA_ARGS__, NULL })
#define CSV(...) render(upmc_table_print_csv, (const char *const[]){ __VA_ARGS__, NULL })

TEST(columns_line_up_without_trailing_spaces)
{
	EXPECT_STREQ("NAME      N\na       100\nlonger    1\nb\n",
		     ALIGNED("a", "100", "longer", "1", "b", ""));
	EXPECT_STREQ("NAME  N\ncaf\u00e9  1\n", ALIGNED("caf\u00e9", "1"));
}

TEST(a_streamed_table_has_one_heading)
{
	EXPECT_STREQ("NAME   N\na     10\nb      2\n",
		     ALIGNED("a", "10", "FLUSH", "b", "2", "FLUSH"));
	EXPECT_STREQ("NAME,N\na,-1\nb,-2\n", CSV("a", "-1", "FLUSH", "b", "-2"));
}

TEST(a_terminal_gets_no_control_characters)
{
	EXPECT_STREQ("NAME         N\n\\x1b[2J\\x0a  1\n", ALIGNED("\033[2J\n", "1"));
	EXPECT_NE(NULL, strstr(ALIGNED("\xc2\x9b \xff \xc0\xaf \xed\xa0\x80 \xe2\x82", "1"),
			       "\\xc2\\x9b \\xff \\xc0\\xaf \\xed\\xa0\\x80 \\xe2\\x82 "));
}

TEST(every_length_of_utf8_passes_but_none_beyond_unicode)
{
	EXPECT_STREQ("NAME,N\n\u00e9\u20ac\U0001f600\\xf4\\x90\\x80\\x80,1\n",
		     CSV("\u00e9\u20ac\U0001f600\xf4\x90\x80\x80", "1"));
}

TEST(csv_text_is_quoted_and_never_a_formula)
{
	EXPECT_STREQ("NAME,N\n\"a,\"\"b\"\"\",1\n", CSV("a,\"b\"", "1"));
	EXPECT_STREQ("NAME,N\n\"two\nlines\\x07\",1\n", CSV("two\nlines\a", "1"));
	EXPECT_STREQ("NAME,N\n\"'=1+1\",-5\n\"' @x\",+2\n", CSV("=1+1", "-5", " @x", "+2"));
	EXPECT_STREQ("NAME,N\n,\n", CSV("", ""));
}

TEST_HARNESS_MAIN
