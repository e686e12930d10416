// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* A job whose disk fills up, and later has room again. */
#include <fcntl.h>
#include <glob.h>
#include <sched.h>
#include <sys/mount.h>

#include <kselftest_harness.h>

#include "results.h"
#include "workload.h"

static int take_a_second(void)
{
	int err = upmc_region_begin("step");

	if (err)
		return err;
	sleep(1);
	return upmc_region_end("step");
}

static void fill_disk(void)
{
	static const char block[4096];
	int fd = open("/tmp/filler", O_WRONLY | O_CREAT, 0600);

	while (write(fd, block, sizeof(block)) > 0)
		;
	close(fd);
}

/* The folder must hold one file, hidden ones included. */
static uint64_t calls_kept(void)
{
	struct upmc_result *result;
	uint64_t calls;
	glob_t files;

	if (glob("/tmp/results/{*,.upmc-*}", GLOB_BRACE, NULL, &files) || files.gl_pathc != 1)
		abort();
	if (read_result(&result, files.gl_pathv[0]))
		abort();
	calls = region_at(result->threads, "step")->calls;
	upmc_result_free(result);
	globfree(&files);
	return calls;
}

TEST(a_full_disk_keeps_the_last_file_and_spares_the_program)
{
	const struct upmc_region_opts opts = { .flags = UPMC_REGION_QUIET,
					       .events = "instructions",
					       .output = "/tmp/results" };

	ASSERT_EQ(0, unshare(CLONE_NEWNS));
	ASSERT_EQ(0, mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL));
	ASSERT_EQ(0, mount("small", "/tmp", "tmpfs", 0, "size=256k"));
	ASSERT_OK(upmc_region_configure(&opts));
	ASSERT_OK(take_a_second());
	fill_disk();
	ASSERT_OK(take_a_second());
	EXPECT_EQ(1, calls_kept());
	EXPECT_ERROR(upmc_region_flush(), ENOSPC, "No space");
	unlink("/tmp/filler");
	ASSERT_OK(take_a_second());
	EXPECT_EQ(3, calls_kept());
}

TEST_HARNESS_MAIN
