// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* A bad request gets its errno and changes nothing. */
#include <fcntl.h>
#include <stddef.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#include <kselftest_harness.h>

#include "machine.h"
#include "workload.h"

#define USER_RAW (UPMC_EVENT_USER | UPMC_EVENT_RAW)

_Static_assert(sizeof(struct upmc_abi_page) == 800, "one layout for every caller");
_Static_assert(sizeof(struct upmc_abi_event) == 16, "one layout for every caller");
_Static_assert(sizeof(struct upmc_abi_create) == 48, "one layout for every caller");
_Static_assert(sizeof(struct upmc_abi_read) == 552, "one layout for every caller");
_Static_assert(sizeof(struct upmc_abi_collect) == 24, "one layout for every caller");
_Static_assert(sizeof(struct upmc_abi_info) == 72, "one layout for every caller");

FIXTURE(device)
{
	int fd;
	struct upmc_abi_event events[UPMC_MAX_EVENTS];
	struct upmc_abi_create create;
	uint32_t later; /* as a field that a later header adds to the request */
};

static int call(int fd, unsigned long cmd, const void *arg)
{
	return ioctl(fd, cmd, arg) ? errno : 0;
}

static struct upmc_abi_info info_of(int fd)
{
	struct upmc_abi_info info = { .size = sizeof(info) };

	if (call(fd, UPMC_IOC_INFO, &info))
		abort();
	return info;
}

static FIXTURE_SETUP(device)
{
	int i;

	self->fd = open(UPMC_DEVICE, O_RDWR);
	ASSERT_GE(self->fd, 0);
	for (i = 0; i < UPMC_MAX_EVENTS; i++)
		self->events[i] = (struct upmc_abi_event){ .config = UPMC_GENERIC_INSTRUCTIONS,
							   .flags = UPMC_EVENT_USER };
	self->create = (struct upmc_abi_create){ .size = sizeof(self->create),
						 .events = (uintptr_t)self->events,
						 .event_size = sizeof(*self->events),
						 .nr_events = 2 };
}

static FIXTURE_TEARDOWN(device)
{
	close(self->fd);
}

/* Makes a change to a good request, sees it refused and nothing made, and undoes the change. */
#define REFUSED(err, why, change)                                               \
	do {                                                                    \
		FIXTURE_DATA(device) good = *self;                              \
		change;                                                         \
		EXPECT_EQ(err, call(self->fd, UPMC_IOC_CREATE, &self->create)); \
		EXPECT_EQ(UPMC_REFUSAL_##why, self->create.refusal);            \
		EXPECT_EQ(0, info_of(self->fd).nr_sets);                        \
		EXPECT_EQ(0, info_of(self->fd).thread_counters);                \
		*self = good;                                                   \
	} while (0)

#define RAW(bits) (self->events[1] = (struct upmc_abi_event){ .config = (bits), .flags = USER_RAW })

TEST_F(device, info)
{
	struct upmc_abi_info info = info_of(self->fd);

	EXPECT_EQ(UPMC_ABI_VERSION, info.version);
	EXPECT_EQ(UPMC_ARCH_PROTOCOL, info.protocol);
	EXPECT_EQ(3, info.generic & 3);
	EXPECT_GE(__builtin_popcount(info.counters), 4);

	ASSERT_EQ(0, call(self->fd, UPMC_IOC_CREATE, &self->create));
	info = info_of(self->fd);
	EXPECT_EQ(1, info.nr_sets);
	EXPECT_EQ(2, __builtin_popcount(info.thread_counters));
}

TEST_F(device, sizes)
{
	REFUSED(EINVAL, NONE, self->create.size = 0);
	REFUSED(EINVAL, NONE, self->create.size = offsetof(struct upmc_abi_create, cookie) - 4);
	REFUSED(E2BIG, NONE, self->create.size = 1U << 20);
	REFUSED(E2BIG, NONE, (self->create.size += 4, self->later = 1));
	REFUSED(EINVAL, NONE, self->create.event_size = 8);
	REFUSED(E2BIG, NONE, self->create.event_size = 32);
	REFUSED(E2BIG, NONE, self->create.event_size = 1U << 31);
	REFUSED(EINVAL, NONE, self->create.nr_events = 0);
	REFUSED(E2BIG, NONE, self->create.nr_events = UPMC_MAX_EVENTS + 1);
	REFUSED(ENOSPC, COUNTERS, self->create.nr_events = UPMC_MAX_EVENTS);

	/* A caller with later headers, who uses nothing new. */
	self->create.size += 4;
	self->create.event_size = 32;
	self->events[1] = self->events[3] = (struct upmc_abi_event){};
	EXPECT_EQ(0, call(self->fd, UPMC_IOC_CREATE, &self->create));
}

TEST_F(device, flags)
{
	REFUSED(EINVAL, NONE, self->create.flags = 2);
	REFUSED(EINVAL, NONE, self->create.cpu = 1);
	REFUSED(ENXIO, OFFLINE, (self->create.flags = UPMC_CREATE_CPU, self->create.cpu = -1));
	REFUSED(EINVAL, NONE, self->events[1].flags = 0);
	REFUSED(EINVAL, NONE, self->events[1].flags |= 8);
	REFUSED(EINVAL, NONE, self->events[1].config = UPMC_NR_GENERIC);
	REFUSED(ENOSPC, COUNTERS, self->events[0].counters = self->events[1].counters = 2);
}

TEST_F(device, pointers)
{
	REFUSED(EFAULT, NONE, self->create.events = 0);
	REFUSED(EFAULT, NONE, self->create.events |= 0xffffULL << 48);
	EXPECT_EQ(EFAULT, call(self->fd, UPMC_IOC_CREATE, NULL));
	EXPECT_EQ(EFAULT, call(self->fd, UPMC_IOC_INFO, NULL));
	ASSERT_EQ(0, call(self->fd, UPMC_IOC_CREATE, &self->create));
	EXPECT_EQ(EFAULT, call(self->fd, UPMC_IOC_READ, NULL));
	EXPECT_EQ(EFAULT, call(self->fd, UPMC_IOC_COLLECT, NULL));
}

/* On x86 these are USR, OS, PC, INT, AnyThread, EN, and AMD's guest and host. Others have filters. */
TEST_F(device, selector_bits)
{
#ifdef __riscv
	static const int bits[] = { 48, 55, 58, 59, 60, 61, 62, 63 };
#else
	static const int bits[] = { 20, 16, 17, 19, 21, 22, 40, 41, 63 };
#endif
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(bits); i++)
		REFUSED(EINVAL, SELECTOR, RAW(0xc0 | 1ULL << bits[i]));
	RAW(1ULL << bits[0]);
	EXPECT_EQ(EINVAL, call(self->fd, UPMC_IOC_CREATE, &self->create));
	EXPECT_EQ(1, self->create.culprit);
}

TEST_F(device, absent_events_are_refused)
{
	uint32_t generic = info_of(self->fd).generic;
	unsigned int i;

	for (i = 0; i < UPMC_NR_GENERIC; i++) {
		int fd = open(UPMC_DEVICE, O_RDONLY);

		self->events[1].config = i;
		EXPECT_EQ(generic & 1U << i ? 0 : EOPNOTSUPP,
			  call(fd, UPMC_IOC_CREATE, &self->create));
		close(fd);
	}
}

TEST_F(device, privileges)
{
	ASSERT_EQ(0, drop_privileges());
	REFUSED(EPERM, PRIVILEGE, self->events[1].flags |= UPMC_EVENT_KERNEL);
	REFUSED(EPERM, PRIVILEGE, self->create.flags = UPMC_CREATE_CPU);
	EXPECT_EQ(EPERM, call(self->fd, UPMC_IOC_OPEN_CYCLES, (void *)1));
	EXPECT_EQ(0, call(self->fd, UPMC_IOC_CREATE, &self->create));
}

TEST_F(device, order_of_calls)
{
	struct upmc_abi_read result = { .size = sizeof(result) };
	unsigned long cmd;

	EXPECT_EQ(ENOTTY, call(self->fd, UPMC_IOC_OPEN_CYCLES + 1, NULL));
	for (cmd = UPMC_IOC_RELEASE; cmd <= UPMC_IOC_COLLECT; cmd++)
		EXPECT_EQ(EBADFD, call(self->fd, cmd, NULL));

	ASSERT_EQ(0, call(self->fd, UPMC_IOC_CREATE, &self->create));
	EXPECT_EQ(EEXIST, call(self->fd, UPMC_IOC_CREATE, &self->create));
	for (cmd = UPMC_IOC_RELEASE; cmd <= UPMC_IOC_RESET; cmd++)
		EXPECT_EQ(EINVAL, call(self->fd, cmd, (void *)1));
	result.flags = 2;
	EXPECT_EQ(EINVAL, call(self->fd, UPMC_IOC_READ, &result));
	result.flags = 0;
	ASSERT_EQ(0, call(self->fd, UPMC_IOC_READ, &result));
	EXPECT_EQ(UPMC_STATE_STOPPED, result.state);
	EXPECT_EQ(0, result.values[0]);
	EXPECT_EQ(1, info_of(self->fd).nr_sets);

	ASSERT_EQ(0, call(self->fd, UPMC_IOC_RELEASE, NULL));
	for (cmd = UPMC_IOC_RELEASE; cmd <= UPMC_IOC_COLLECT; cmd++)
		EXPECT_EQ(EBADFD, call(self->fd, cmd, NULL));
	EXPECT_EQ(0, info_of(self->fd).thread_counters);
}

static int map_error(int fd, size_t length, int protection, off_t offset)
{
	return mmap(NULL, length, protection, MAP_SHARED, fd, offset) == MAP_FAILED ? errno : 0;
}

TEST_F(device, the_page_is_read_only)
{
	size_t size = getpagesize();
	struct upmc_abi_page *page;

	EXPECT_EQ(EBADFD, map_error(self->fd, size, PROT_READ, 0));
	ASSERT_EQ(0, call(self->fd, UPMC_IOC_CREATE, &self->create));
	EXPECT_EQ(EACCES, map_error(self->fd, size, PROT_READ | PROT_WRITE, 0));
	EXPECT_EQ(EINVAL, map_error(self->fd, 2 * size, PROT_READ, 0));
	EXPECT_EQ(EINVAL, map_error(self->fd, size, PROT_READ, size));

	page = mmap(NULL, size, PROT_READ, MAP_SHARED, self->fd, 0);
	ASSERT_NE(MAP_FAILED, page);
	EXPECT_EQ(-1, mprotect(page, size, PROT_READ | PROT_WRITE));
	EXPECT_EQ(-1, madvise(page, size, MADV_DOFORK));
	EXPECT_EQ(MAP_FAILED, mremap(page, size, 2 * size, MREMAP_MAYMOVE));
	EXPECT_EQ(page->head, page->tail);

	/* It outlasts the set, but no read of it succeeds then. */
	ASSERT_EQ(0, call(self->fd, UPMC_IOC_RELEASE, NULL));
	EXPECT_NE(page->head, page->tail);
}

TEST_HARNESS_MAIN
