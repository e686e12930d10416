// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* A result that is not whole never costs a file. */
#include <errno.h>
#include <ftw.h>
#include <sys/stat.h>

#include <kselftest_harness.h>
#include <upmc/result.h>

#include "results.h"

#define NOBODY 65534

/* Saves a benchmark called @name. Gives the path that was written, or the error's message. */
static const char *save(const char *path, const char *name, const char *flaw)
{
	static char text[512];
	struct upmc_benchmark *benchmark;
	struct upmc_result *result;
	struct upmc_metric *series;
	char *written;

	if (upmc_result_create(&result) || upmc_result_add_benchmark(&benchmark, result, name) ||
	    upmc_result_add_series(&series, result, benchmark, UPMC_TIME, NULL, 0))
		abort();
	benchmark->flaw = flaw;
	upmc_result_save(result, path, &written);
	snprintf(text, sizeof(text), "%s", written ?: upmc_errmsg());
	free(written);
	upmc_result_free(result);
	return text;
}

/* Gives the name of the benchmark in a file. */
static const char *held_by(const char *path)
{
	static char name[64];
	struct upmc_result *result;

	if (access(path, F_OK))
		return "no file";
	if (read_result(&result, path))
		return "no result";
	snprintf(name, sizeof(name), "%s", result->benchmarks->name);
	upmc_result_free(result);
	return name;
}

static void put(const char *path, const char *text)
{
	FILE *file = fopen(path, "w");

	if (!file || fputs(text, file) == EOF || fclose(file))
		abort();
}

FIXTURE(folder)
{
	char path[32];
};

static FIXTURE_SETUP(folder)
{
	/* No file is read-only to root. */
	if (getuid() == 0)
		ASSERT_EQ(0, setresuid(NOBODY, NOBODY, 0));
	strcpy(self->path, "/tmp/upmc-save-XXXXXX");
	ASSERT_NE(NULL, mkdtemp(self->path));
	ASSERT_EQ(0, chdir(self->path));
}

static int remove_one(const char *path, const struct stat *status, int type, struct FTW *walk)
{
	return remove(path);
}

static FIXTURE_TEARDOWN(folder)
{
	nftw(self->path, remove_one, 4, FTW_DEPTH | FTW_PHYS);
}

TEST_F(folder, a_part_goes_beside_a_whole_result_until_the_next_one)
{
	EXPECT_STREQ("r.json", save("r.json", "old", NULL));
	EXPECT_STREQ("r.partial.json", save("r.json", "first", "failed"));
	EXPECT_STREQ("r.partial.json", save("r.json", "second", "failed"));
	EXPECT_STREQ("old", held_by("r.json"));
	EXPECT_STREQ("second", held_by("r.partial.json"));
	EXPECT_STREQ("r.json", save("r.json", "new", NULL));
	EXPECT_STREQ("new", held_by("r.json"));
	EXPECT_STREQ("no file", held_by("r.partial.json"));

	save("plain", "old", NULL);
	EXPECT_STREQ("plain.partial.json", save("plain", "part", "failed"));
}

TEST_F(folder, a_part_replaces_what_is_no_better)
{
	EXPECT_STREQ("r.json", save("r.json", "first", "failed"));
	EXPECT_STREQ("r.json", save("r.json", "second", "failed"));
	put("r.json", "");
	EXPECT_STREQ("r.json", save("r.json", "third", "failed"));
	put("r.json", "{\"format\":\"upmc-result\",\"vers");
	EXPECT_STREQ("r.json", save("r.json", "fourth", "failed"));
	EXPECT_STREQ("/dev/null", save("/dev/null", "fifth", "failed"));
	put("r.json", "{\"format\":\"upmc-result\",\"version\":99}");
	EXPECT_STREQ("r.partial.json", save("r.json", "sixth", "failed"));
}

TEST_F(folder, other_files_with_the_name_of_a_part_stay)
{
	save("r.json", "old", NULL);
	save("r.partial.json", "namesake", NULL);
	put("r.partial.partial.json", "notes");
	EXPECT_STREQ("r.partial.partial.partial.json", save("r.json", "part", "failed"));
	save("r.json", "new", NULL);
	EXPECT_STREQ("namesake", held_by("r.partial.json"));
	EXPECT_STREQ("no result", held_by("r.partial.partial.json"));
	EXPECT_STREQ("no file", held_by("r.partial.partial.partial.json"));
}

TEST_F(folder, a_read_only_or_foreign_file_is_refused)
{
	char *path;

	save("r.json", "old", NULL);
	ASSERT_EQ(0, chmod("r.json", 0444));
	EXPECT_EQ(-EACCES, upmc_result_path(&path, "r.json"));
	EXPECT_STREQ("will not replace r.json, which is read-only", save("r.json", "new", NULL));
	EXPECT_STREQ("old", held_by("r.json"));

	put("notes", "notes");
	EXPECT_EQ(-EEXIST, upmc_result_path(&path, "notes"));
	save("notes", "new", NULL);
	EXPECT_STREQ("no result", held_by("notes"));
}

TEST_F(folder, a_rank_adds_its_number_to_a_file_alone)
{
	const char *const paths[][2] = { { "r.json", "r-rank2.json" },
					 { "r", "r-rank2" },
					 { "/dev/null", "/dev/null" },
					 { "-", "-" } };
	char *path;

	setenv("OMPI_COMM_WORLD_RANK", "2", 1);
	for (size_t i = 0; i < ARRAY_SIZE(paths); i++) {
		ASSERT_EQ(0, upmc_result_path(&path, paths[i][0]));
		EXPECT_STREQ(paths[i][1], path);
		free(path);
	}
}

TEST_HARNESS_MAIN
