// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* A count for one mode has nothing of the other in it, or the event is refused. */
#include <kselftest_harness.h>

#include "riscv.h"

#define SYSTEM_CALLS 1000
/* A call takes fewer than this in user mode, and several times as many in the kernel. */
#define PER_CALL 40

static void call_kernel(void)
{
	for (int i = 0; i < SYSTEM_CALLS; i++)
		getppid();
}

static int count(struct upmc_set *set, void (*work)(void), uint64_t *counted)
{
	uint64_t before;
	int err;

	work();
	err = upmc_read(set, &before, 1);
	work();
	if (!err)
		err = upmc_read(set, counted, 1);
	if (!err)
		*counted -= before;
	return err;
}

static void spin_long(void)
{
	spin(4000);
}

/* What each guest is built to do. A board may give either answer. */
static bool guest_filters(const char *event)
{
	if (boot_is("p550"))
		return event[0] == 'r';
	return boot_is("exact") || boot_is("plain-fixed");
}

FIXTURE(modes)
{
	struct upmc_set *set;
};

FIXTURE_VARIANT(modes)
{
	struct upmc_opts opts;
};

FIXTURE_VARIANT_ADD(modes, module){ { sizeof(struct upmc_opts), .backend = UPMC_BACKEND_MODULE } };
FIXTURE_VARIANT_ADD(modes, perf){ { sizeof(struct upmc_opts), .backend = UPMC_BACKEND_PERF } };
FIXTURE_VARIANT_ADD(modes, process){ { sizeof(struct upmc_opts), .flags = UPMC_PROCESS } };
FIXTURE_VARIANT_ADD(modes, module_cpu){ { sizeof(struct upmc_opts), .flags = UPMC_CPU,
					  .backend = UPMC_BACKEND_MODULE } };
FIXTURE_VARIANT_ADD(modes, perf_cpu){ { sizeof(struct upmc_opts), .flags = UPMC_CPU,
					.backend = UPMC_BACKEND_PERF } };

static FIXTURE_SETUP(modes)
{
	ASSERT_EQ(0, pin_thread(0, 0));
	settle();
}

static FIXTURE_TEARDOWN(modes)
{
}

static void try_event(struct __test_metadata *_metadata, const struct upmc_opts *opts,
		      const char *event, bool is_user)
{
	struct upmc_set *set;
	uint64_t counted = 0;
	int err = upmc_open(&set, event, opts);

	if (!on_board())
		EXPECT_EQ(guest_filters(event), !err) TH_LOG("%s: %s", event, upmc_errmsg());
	if (err) {
		EXPECT_ERROR(err, EOPNOTSUPP, "add :uk");
		return;
	}
	/* Only instructions are known beforehand on a board. */
	if (!on_board() || event[0] == 'i') {
		ASSERT_OK(count(set, is_user ? call_kernel : spin_long, &counted));
		EXPECT_GT(is_user ? SYSTEM_CALLS * PER_CALL : 2000 * SPIN_LENGTH, counted)
		TH_LOG("%s", event);
	}
	ASSERT_OK(count(set, is_user ? spin_long : call_kernel, &counted));
	EXPECT_LT(SYSTEM_CALLS * PER_CALL, counted) TH_LOG("%s", event);
	upmc_close(set);
}

TEST_F(modes, each_event_is_filtered_or_refused)
{
	try_event(_metadata, &variant->opts, "instructions", true);
	try_event(_metadata, &variant->opts, "instructions:k", false);
	try_event(_metadata, &variant->opts, "cycles", true);
	try_event(_metadata, &variant->opts, "cycles:k", false);
	if (on_board())
		return;
	try_event(_metadata, &variant->opts, "r2", true);
	try_event(_metadata, &variant->opts, "r2:k", false);
}

TEST_F(modes, both_modes_always_count)
{
	uint64_t counted = 0;

	ASSERT_OK(upmc_open(&self->set, "instructions:uk,cycles:uk", &variant->opts));
	ASSERT_OK(count(self->set, call_kernel, &counted));
	EXPECT_LT(SYSTEM_CALLS * PER_CALL * 2, counted);
	ASSERT_OK(count(self->set, spin_long, &counted));
	EXPECT_LE(4000 * SPIN_LENGTH, counted);
}

/* Takes programmable counters with pinned events for the CPU, which come before a thread's. */
static void take_counters(int *fds, unsigned int nr)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr), .type = PERF_TYPE_RAW, .config = 1, .pinned = 1
	};

	for (unsigned int i = 0; i < nr; i++)
		fds[i] = open_perf_event(&attr, -1, 0, -1);
}

static void expect_right_or_lost(struct __test_metadata *_metadata, const char *event, bool is_user)
{
	uint64_t counted = 0;
	struct upmc_set *set;
	int fds[6], err;

	ASSERT_OK(upmc_open(&set, event, &on_perf));
	take_counters(fds, 6);
	/* This event fails, and leaves its filter on the fixed counter if there is one. */
	close(neighbour_open(NEIGHBOUR_PINNED, 0, -1));
	err = count(set, call_kernel, &counted);
	if (err != -ESTALE) {
		EXPECT_EQ(0, err);
		EXPECT_EQ(is_user, counted < SYSTEM_CALLS * PER_CALL) TH_LOG("%s", event);
	}

	for (int i = 0; i < 6; i++)
		close(fds[i]);
	ASSERT_OK(upmc_reset(set));
	ASSERT_OK(count(set, call_kernel, &counted));
	EXPECT_EQ(is_user, counted < SYSTEM_CALLS * PER_CALL) TH_LOG("%s", event);
	upmc_close(set);
}

/* The firmware gives the fixed counter to an event that finds no other. */
TEST(a_perf_set_that_is_crowded_out_keeps_its_modes)
{
	if (!boot_is("exact") && !boot_is("plain-fixed"))
		SKIP(return, "it needs a guest whose programmable counters filter instructions");
	expect_right_or_lost(_metadata, "instructions", true);
	expect_right_or_lost(_metadata, "instructions:uk", false);
}

/* With this setting, perf puts cycles and instructions on the fixed counters and sets no filter. */
TEST(the_legacy_setting_gives_no_count_for_one_mode)
{
	struct upmc_set *set;
	int err;

	ASSERT_EQ(0, write_setting(SYSCTL_USER_ACCESS, 2));
	err = upmc_open(&set, "instructions", &on_perf);
	ASSERT_EQ(0, write_setting(SYSCTL_USER_ACCESS, 1));
	EXPECT_ERROR(err, EOPNOTSUPP, "add :uk");
}

TEST_HARNESS_MAIN
