// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Maps the device in every way, and does to the mappings all that a process can. */
#include <errno.h>
#include <poll.h>
#include <sys/mman.h>
#include <unistd.h>

#include <upmc/abi.h>

#include "fuzz.h"

/* Each thread keeps one mapping, which so outlives its descriptor now and then. */
static __thread void *mapping;

static bool succeeded(bool success, const char *call)
{
	static const int allowed[] = { EINVAL, EACCES, EBADFD,	  ENOMEM,     EFAULT,
				       EPERM,  EAGAIN, EOVERFLOW, EOPNOTSUPP, 0 };

	record(BY_MMAP, success ? 0 : errno, allowed, call);
	return success;
}

static void map(size_t page)
{
	static const int types[] = { MAP_SHARED, MAP_PRIVATE, MAP_SHARED_VALIDATE };
	static const int extras[] = { MAP_POPULATE, MAP_LOCKED, MAP_NORESERVE, MAP_GROWSDOWN,
				      MAP_SYNC };
	int flags = ANY_OF(types) | (one_in(3) ? ANY_OF(extras) : 0);
	int protection = one_in(2) ? PROT_READ : (int)draw(8);
	size_t size = one_in(2) ? page : one_in(2) ? draw(3 * page) : odd_value();
	off_t offset = one_in(4) ? (off_t)(odd_value() * page) : 0;
	struct upmc_abi_page *fresh = mmap(NULL, size, protection, flags, ANY_OF(files), offset);

	if (!succeeded(fresh != MAP_FAILED, "mmap"))
		return;
	REQUIRE(size <= page && !offset && !(protection & PROT_WRITE),
		"mapped %zu bytes at %lld with the protection %d", size, (long long)offset,
		protection);
	if (protection & PROT_READ)
		REQUIRE(fresh->protocol && !fresh->reserved[0], "mapped something else");
	if (mapping)
		munmap(mapping, page);
	mapping = fresh;
}

static void protect(size_t page)
{
	int protection = (int)draw(8);

	if (succeeded(!mprotect(mapping, page, protection), "mprotect"))
		REQUIRE(!(protection & PROT_WRITE), "the page became writable");
}

static void advise(size_t page)
{
	int advice = (int)draw(26);

	if (succeeded(!madvise(mapping, page, advice), "madvise"))
		REQUIRE(advice != MADV_DOFORK, "a child would inherit the page");
}

static void move(size_t page)
{
	size_t size = page << draw(2);
	void *place = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	void *moved = mremap(mapping, page, size, MREMAP_MAYMOVE | MREMAP_FIXED, place);

	/* A failure may or may not have unmapped @place, which another thread could have by now. */
	if (!succeeded(moved != MAP_FAILED, "mremap"))
		return;
	REQUIRE(size == page, "the mapping grew");
	mapping = moved;
}

static void wait_for_none(size_t page)
{
	struct pollfd file = { .fd = ANY_OF(files), .events = (short)draw_bits() };

	succeeded(poll(&file, 1, 0) >= 0, "poll");
}

void fuzz_mmap(void)
{
	static void (*const calls[])(size_t page) = { map, protect, advise, move, wait_for_none };

	(mapping ? ANY_OF(calls) : map)(getpagesize());
}
