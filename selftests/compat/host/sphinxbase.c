// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <arpa/inet.h>
#include <kselftest_harness.h>
#include <limits.h>
#include <pthread.h>
#include <sphinxbase/profile.h>
#include <time.h>

#define EXPECT_PRINTS(expected, print, ...)                   \
	do {                                                  \
		char text[128] = "";                          \
		FILE *fp = fmemopen(text, sizeof(text), "w"); \
		print(fp, __VA_ARGS__);                       \
		fclose(fp);                                   \
		EXPECT_STREQ(expected, text);                 \
	} while (0)

TEST(counter)
{
	char name[] = "frames %s";
	pctr_t *ctr = pctr_new(name);

	name[0] = 'X';
	EXPECT_STREQ("frames %s", ctr->name);
	EXPECT_EQ(0, ctr->count);
	pctr_increment(ctr, 5);
	pctr_increment(ctr, -7);
	EXPECT_PRINTS("CTR:[-2 frames %s]", pctr_print, ctr);
	pctr_reset(ctr);
	pctr_increment(ctr, INT_MAX);
	pctr_increment(ctr, 1);
	EXPECT_EQ(INT_MIN, ctr->count);
	pctr_free(ctr);
	pctr_free(NULL);
}

static void *use_20_ms_of_cpu(void *unused)
{
	struct timespec used;

	do
		clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
	while (used.tv_nsec < 20000000);
	return NULL;
}

TEST(timer_accumulates)
{
	ptmr_t tmr = { "decode", 1, 2, 3, 4, 5, 6 }, first;
	pthread_t thread;

	ptmr_init(&tmr);
	EXPECT_STREQ("decode", tmr.name);
	EXPECT_TRUE(!tmr.t_cpu && !tmr.t_elapsed && !tmr.t_tot_cpu && !tmr.t_tot_elapsed);

	ptmr_start(&tmr);
	usleep(50000);
	ptmr_stop(&tmr);
	first = tmr;
	EXPECT_TRUE(tmr.t_elapsed >= 0.05 && tmr.t_elapsed < 50 && tmr.t_cpu < 0.02);

	/* Another thread's CPU time counts too. */
	ptmr_start(&tmr);
	ASSERT_EQ(0, pthread_create(&thread, NULL, use_20_ms_of_cpu, NULL));
	pthread_join(thread, NULL);
	ptmr_stop(&tmr);
	EXPECT_TRUE(tmr.t_cpu >= first.t_cpu + 0.019 && tmr.t_elapsed >= first.t_elapsed + 0.019);
	EXPECT_TRUE(tmr.t_tot_cpu == tmr.t_cpu && tmr.t_tot_elapsed == tmr.t_elapsed);

	first = tmr;
	ptmr_reset(&tmr);
	EXPECT_TRUE(!tmr.t_cpu && !tmr.t_elapsed);
	EXPECT_TRUE(tmr.t_tot_cpu == first.t_cpu && tmr.t_tot_elapsed == first.t_elapsed);
}

TEST(arrays_end_at_a_null_name)
{
	ptmr_t tmrs[] = { { .name = "a", .t_cpu = 3, .t_elapsed = 9, .t_tot_cpu = 4 },
			  { .name = "b", .t_cpu = 250.5 },
			  { .name = NULL, .t_cpu = 1 },
			  { .name = "beyond", .t_cpu = 1 } };

	EXPECT_PRINTS("    1.50x a  125.25x b", ptmr_print_all, tmrs, 2);
	EXPECT_PRINTS("", ptmr_print_all, tmrs, 0);
	ptmr_reset_all(tmrs);
	EXPECT_TRUE(!tmrs[0].t_cpu && !tmrs[0].t_elapsed && !tmrs[1].t_cpu);
	EXPECT_TRUE(tmrs[0].t_tot_cpu == 4 && tmrs[2].t_cpu == 1 && tmrs[3].t_cpu == 1);
}

TEST(byte_order)
{
	EXPECT_EQ(htonl(1) != 1, host_endian());
}

TEST_HARNESS_MAIN
