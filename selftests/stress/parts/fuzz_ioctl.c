// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <errno.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <upmc/abi.h>

#include "fuzz.h"

#define CANARY 0xa5
#define MAX_TAIL 64

/* A writable page that ends in a hole, and a read-only page after the hole. */
static __thread unsigned char *edge;

static void map_edge(void)
{
	size_t page = getpagesize();

	edge = mmap(NULL, 3 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	REQUIRE(edge != MAP_FAILED, "mmap: %m");
	edge += page;
	/* A size that any ioctl accepts, so that it gets as far as writing. */
	*(uint32_t *)(edge + page) = sizeof(struct upmc_abi_read);
	mprotect(edge, page, PROT_NONE);
	mprotect(edge + page, page, PROT_READ);
}

static uintptr_t bad_address(void)
{
	const uintptr_t addresses[] = { 0, (uintptr_t)edge, (uintptr_t)edge - 2,
					(uintptr_t)edge + getpagesize(), -(uintptr_t)4096 };

	return ANY_OF(addresses);
}

static int call(int fd, unsigned int cmd, uintptr_t arg)
{
	static const int allowed[] = { EINVAL,	   EFAULT, E2BIG, ENOTTY, EBADFD, EEXIST,
				       EPERM,	   ENOSPC, EBUSY, ESTALE, ERANGE, EAGAIN,
				       EOPNOTSUPP, ENXIO,  EXDEV, 0 };
	int result = ioctl(fd, cmd, arg), error = result ? errno : 0;

	REQUIRE(result <= 0, "ioctl %#x returned %d", cmd, result);
	record(BY_IOCTL, error, allowed, "ioctl");
	return error;
}

/*
 * Passes a structure, perhaps spoilt, longer than the module knows, or cut off by the hole.
 * Returns whether the module took it; @data then holds what the module was given.
 */
static bool pass(int fd, unsigned int cmd, void *data, size_t size)
{
	size_t i, tail = one_in(4) ? draw(MAX_TAIL) : 0, cut = one_in(30) ? draw(size) : 0;
	unsigned char *place = edge - size - tail + cut, filler = one_in(2) ? CANARY : 0;
	int error;

	if (one_in(30)) {
		call(fd, cmd, bad_address());
		return false;
	}
	*(uint32_t *)data = size + (one_in(2) ? tail : 0);
	if (one_in(3))
		spoil(data, size < 48 ? size : 48);
	memset(place, filler, edge - place);
	memcpy(place, data, size - cut);

	error = call(fd, cmd, (uintptr_t)place);
	for (i = size; place + i < edge; i++)
		REQUIRE(place[i] == filler, "ioctl %#x wrote past its structure", cmd);
	/* A spoilt size may be that of an earlier release's structure, which is shorter. */
	REQUIRE(error || *(uint32_t *)data <= edge - place,
		"ioctl %#x took a structure of %u bytes that was cut off after %td", cmd,
		*(uint32_t *)data, edge - place);
	return !error;
}

static struct upmc_abi_event any_event(void)
{
	struct upmc_abi_event event = { .config = draw(2), .flags = UPMC_EVENT_USER };

	if (one_in(4)) {
		event.flags |= UPMC_EVENT_RAW;
		event.config = one_in(2) ? draw(256) : draw_bits() >> draw(64);
	}
	if (one_in(8))
		event.flags ^= 1 + draw(3);
	if (one_in(8))
		event.counters = odd_value();
	if (one_in(8))
		spoil(&event, sizeof(event));
	return event;
}

static void create(int fd)
{
	/* Static and long enough that a spoilt count or size finds zeros. */
	static __thread struct upmc_abi_event events[2 * UPMC_MAX_EVENTS];
	struct upmc_abi_create request = {
		.events = one_in(30) ? bad_address() : (uintptr_t)events,
		.event_size = sizeof(*events),
		.nr_events = 1 + draw(one_in(8) ? UPMC_MAX_EVENTS + 1 : 2),
	};
	bool wants_privilege = false;
	unsigned int i;

	for (i = 0; i < request.nr_events; i++)
		events[i] = i < 4 ? any_event() : events[0];
	if (one_in(4)) {
		request.flags = UPMC_CREATE_CPU;
		request.cpu = draw(nr_cpus() + 1);
	}
	if (!pass(fd, UPMC_IOC_CREATE, &request, sizeof(request)))
		return;

	if (request.events == (uintptr_t)events && request.event_size == sizeof(*events))
		for (i = 0; i < request.nr_events; i++)
			wants_privilege |= events[i].flags & UPMC_EVENT_KERNEL;
	REQUIRE(privileged || !(wants_privilege || request.flags),
		"an ordinary user got a CPU set or kernel counting");
}

static void collect(int fd)
{
	struct upmc_abi_collect request = { .usec = one_in(4) ? odd_value() : 90 + draw(2000) };

	if (pass(fd, UPMC_IOC_COLLECT, &request, sizeof(request)))
		REQUIRE(request.usec >= UPMC_MIN_COLLECT_US && !request.flags,
			"a bad collection began");
}

static void read_set(int fd)
{
	struct upmc_abi_read request = { .flags = draw(2) };

	pass(fd, UPMC_IOC_READ, &request, sizeof(request));
}

static void info(int fd)
{
	struct upmc_abi_info request = {};

	pass(fd, UPMC_IOC_INFO, &request, sizeof(request));
}

static void control(int fd)
{
	static const unsigned int cmds[] = { UPMC_IOC_START, UPMC_IOC_STOP, UPMC_IOC_RESET };
	unsigned int cmd = one_in(100) ? UPMC_IOC_RELEASE : ANY_OF(cmds);
	uintptr_t arg = one_in(8) ? odd_value() : 0;

	REQUIRE(call(fd, cmd, arg) || !arg, "ioctl %#x took an argument", cmd);
}

static void open_cycles(int fd)
{
	uintptr_t arg = one_in(20) ? draw(4) : odd_value() | 4;

	REQUIRE(call(fd, UPMC_IOC_OPEN_CYCLES, arg) || (privileged && arg < 4 && arg != 2),
		"open cycles was switched with %#zx", arg);
}

/* Any number, direction and size, but the module's type. */
static void unknown(int fd)
{
	unsigned int cmd =
		(one_in(2) ? draw_bits() & 0xffff0000 : 0) | _IO(UPMC_IOC_TYPE, draw(256));

	if (cmd < UPMC_IOC_INFO || cmd > UPMC_IOC_OPEN_CYCLES)
		REQUIRE(call(fd, cmd, bad_address()) == ENOTTY, "ioctl %#x exists", cmd);
}

void fuzz_ioctl(void)
{
	static void (*const calls[])(int fd) = { create,  create,  collect, read_set,	 read_set,
						 control, control, info,    open_cycles, unknown };

	if (!edge)
		map_edge();
	ANY_OF(calls)(ANY_OF(files));
}
