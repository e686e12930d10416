// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The source that the module serves: one open /dev/upmc, and for a thread its page. */
#include <errno.h>
#include <inttypes.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <upmc.h>

#include "arch/arch.h"
#include "base/environment.h"
#include "base/error.h"
#include "set/module.h"

/*
 * A read of the page fails if an interrupt comes at the wrong moment. If this many fail in a row,
 * perf has taken or wiped a counter, and the module is asked.
 */
#define MAX_ATTEMPTS 64

struct module_source {
	struct upmc_source source;
	int fd;
	unsigned long cookie; /* makes the module refuse if @fd is another set's by now */
	const struct upmc_abi_page *page;
	unsigned int nr;
	uintptr_t reader[];
};

/*
 * The address of the last page unmapped. As a hint, it spares the kernel the search for a free
 * address.
 */
static void *_Atomic last_page_address;

static struct module_source *to_module(const struct upmc_source *source)
{
	return (struct module_source *)source;
}

static int control(const struct upmc_source *source, unsigned long cmd, const char *action)
{
	const struct module_source *module = to_module(source);

	if (ioctl(module->fd, cmd, module->cookie))
		return upmc_fail_set_ioctl(action);
	return 0;
}

static int module_start(struct upmc_source *source)
{
	return control(source, UPMC_IOC_START, "start");
}

static int module_stop(struct upmc_source *source)
{
	return control(source, UPMC_IOC_STOP, "stop");
}

static int module_reset(struct upmc_source *source)
{
	return control(source, UPMC_IOC_RESET, "reset");
}

static bool fetch(const struct module_source *module, struct upmc_abi_read *result, uint32_t flags)
{
	*result = (struct upmc_abi_read){ .size = sizeof(*result),
					  .flags = flags,
					  .cookie = module->cookie };
	return !ioctl(module->fd, UPMC_IOC_READ, result);
}

int upmc_module_fetch(const struct upmc_source *source, struct upmc_abi_read *result,
		      uint32_t flags)
{
	if (!fetch(to_module(source), result, flags))
		return upmc_fail_set_ioctl("read");
	return 0;
}

static int fail_collect(uint64_t usec)
{
	if (errno == ERANGE)
		return upmc_fail(-ERANGE,
				 "cannot collect for %" PRIu64
				 " us; the time must be %d us to 2^52 us",
				 usec, UPMC_MIN_COLLECT_US);
	if (errno == EAGAIN)
		return upmc_fail(
			-EAGAIN,
			"this user's collections would exceed %d timer expiries a second; collect for longer, or on fewer sets",
			UPMC_MAX_EXPIRY_RATE);
	return upmc_fail_set_ioctl("collect");
}

int upmc_module_collect(const struct upmc_source *source, uint64_t usec)
{
	const struct module_source *module = to_module(source);
	struct upmc_abi_collect args = { .size = sizeof(args),
					 .usec = usec,
					 .cookie = module->cookie };

	if (ioctl(module->fd, UPMC_IOC_COLLECT, &args))
		return fail_collect(usec);
	return 0;
}

static int read_by_ioctl(const struct module_source *module, uint64_t *values)
{
	struct upmc_abi_read result;
	int err;

	err = upmc_module_fetch(&module->source, &result, 0);
	if (err)
		return err;
	if (result.loss)
		return upmc_fail_loss(result.loss);
	memcpy(values, result.values, module->nr * sizeof(*values));
	return 0;
}

static int module_read(struct upmc_source *source, uint64_t *values, bool owner)
{
	const struct module_source *module = to_module(source);
	const struct upmc_abi_page *page = module->page;

	if (!owner || !page)
		return read_by_ioctl(module, values);

	for (unsigned int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
		if (page->loss)
			return upmc_fail_loss(page->loss);
		/* If the set is not lost, an odd tail says that only the module has its counts. */
		if (page->protocol != UPMC_ARCH_PROTOCOL || page->tail % 2)
			break;
		if (upmc_read_page(page, module->reader, values, module->nr))
			return 0;
		/* The next attempt must load the page anew. */
		upmc_barrier();
	}
	return read_by_ioctl(module, values);
}

static void module_disown(struct upmc_source *source)
{
	struct module_source *module = to_module(source);
	struct upmc_abi_read unused;

	/* If a read fails, the descriptor is no longer the set's, and must stay open. */
	if (fetch(module, &unused, 0))
		close(module->fd);
	module->fd = -1;
	module->page = NULL;
}

static void module_close(struct upmc_source *source)
{
	struct module_source *module = to_module(source);

	if (module->page) {
		munmap((void *)module->page, sizeof(*module->page));
		last_page_address = (void *)module->page;
	}
	/*
	 * A child that is on its way to exec() may still hold the file, hence the release. If that
	 * fails, the program has closed the descriptor, and its number may be another file's by
	 * now.
	 */
	if (module->fd >= 0) {
		if (!ioctl(module->fd, UPMC_IOC_RELEASE, module->cookie))
			close(module->fd);
	}
	free(module);
}

static const struct upmc_source_ops module_ops = {
	.start = module_start,
	.stop = module_stop,
	.reset = module_reset,
	.read = module_read,
	.disown = module_disown,
	.close = module_close,
};

static int create(struct module_source *module, struct upmc_request *request,
		  enum upmc_refusal *refusal)
{
	struct upmc_abi_event events[UPMC_MAX_EVENTS];
	struct upmc_abi_create args = {
		.size = sizeof(args),
		.events = (uintptr_t)events,
		.event_size = sizeof(*events),
		.nr_events = request->nr,
	};
	unsigned int i;
	int err;

	if (request->cpu >= 0) {
		args.flags = UPMC_CREATE_CPU;
		args.cpu = request->cpu;
	}
	for (i = 0; i < request->nr; i++) {
		events[i] = request->events[i]->abi;
		if (events[i].counters == UPMC_ARCH_GUESSED_COUNTERS)
			events[i].counters = 0;
	}
	if (!ioctl(module->fd, UPMC_IOC_CREATE, &args)) {
		module->cookie = args.cookie;
		return 0;
	}
	err = -errno;
	/* If the core lacks our choice for a portable cache event, perf may know another one. */
	if (args.refusal != UPMC_REFUSAL_ABSENT ||
	    request->events[args.culprit]->perf.type != PERF_TYPE_HW_CACHE)
		*refusal = args.refusal;
	return upmc_fail_refusal(err, &args, request);
}

/* Keeps the page only if this library can follow its protocol, which a 32-bit one may not. */
static int map_page(struct module_source *module)
{
	const struct upmc_abi_page *page;
	unsigned int i;

	if (UPMC_ARCH_PROTOCOL == UPMC_PROTOCOL_NONE || upmc_under_valgrind())
		return 0;
	page = mmap(last_page_address, sizeof(*page), PROT_READ, MAP_SHARED, module->fd, 0);
	if (page == MAP_FAILED)
		return upmc_fail(-errno, "cannot map the set's page: %m");
	if (page->protocol != UPMC_ARCH_PROTOCOL) {
		munmap((void *)page, sizeof(*page));
		return 0;
	}
	module->page = page;
	for (i = 0; i < module->nr; i++)
		module->reader[i] = upmc_arch_reader(page->index[i]);
	return 0;
}

int upmc_module_open(struct upmc_source **source, struct upmc_request *request,
		     enum upmc_refusal *refusal)
{
	struct module_source *module;
	unsigned int i;
	int err;

	*refusal = UPMC_REFUSAL_NONE;
	for (i = 0; i < request->nr; i++)
		if (request->events[i]->perf_only)
			return upmc_fail(-EOPNOTSUPP, "the module cannot count \"%s\": %s",
					 request->events[i]->name, request->events[i]->perf_only);

	module = malloc(sizeof(*module) + request->nr * sizeof(*module->reader));
	if (!module)
		return upmc_no_memory();
	*module = (struct module_source){ .source.ops = &module_ops, .nr = request->nr };
	module->fd = upmc_device_open();
	if (module->fd < 0) {
		err = module->fd;
		goto free_module;
	}
	err = create(module, request, refusal);
	if (err)
		goto close_device;
	if (request->cpu < 0) {
		err = map_page(module);
		if (err)
			goto release_set;
	}
	*source = &module->source;
	return 0;

release_set:
	ioctl(module->fd, UPMC_IOC_RELEASE, module->cookie);
close_device:
	close(module->fd);
free_module:
	free(module);
	return err;
}

const struct upmc_abi_page *upmc_module_page(const struct upmc_source *source)
{
	return to_module(source)->page;
}

int upmc_module_fd(const struct upmc_source *source)
{
	return to_module(source)->fd;
}
