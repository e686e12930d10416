// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The source that the module serves: one open /dev/upmc, and for a thread its page. */
#include <errno.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <upmc.h>

#include "set/error.h"
#include "set/module.h"

/* A retry takes an interrupt at the wrong moment. This many in a row mean an unsound counter. */
#define MAX_ATTEMPTS 64

struct module_source {
	struct upmc_source source;
	int fd;
	const struct upmc_abi_page *page;
	unsigned int nr;
	uintptr_t reader[];
};

/* Where a page last was. As a hint, it spares the kernel the search for a free address. */
static void *_Atomic vacated;

static struct module_source *to_module(const struct upmc_source *source)
{
	return (struct module_source *)source;
}

static int module_start(struct upmc_source *source)
{
	return ioctl(to_module(source)->fd, UPMC_IOC_START, 0UL) ? upmc_fail_ioctl("start") : 0;
}

static int module_stop(struct upmc_source *source)
{
	return ioctl(to_module(source)->fd, UPMC_IOC_STOP, 0UL) ? upmc_fail_ioctl("stop") : 0;
}

static int module_reset(struct upmc_source *source)
{
	return ioctl(to_module(source)->fd, UPMC_IOC_RESET, 0UL) ? upmc_fail_ioctl("reset") : 0;
}

int upmc_module_fetch(const struct upmc_source *source, struct upmc_abi_read *result,
		      uint32_t flags)
{
	*result = (struct upmc_abi_read){ .size = sizeof(*result), .flags = flags };
	return ioctl(to_module(source)->fd, UPMC_IOC_READ, result) ? upmc_fail_ioctl("read") : 0;
}

static int module_read(struct upmc_source *source, uint64_t *values, bool owner)
{
	const struct module_source *module = to_module(source);
	const struct upmc_abi_page *page = module->page;
	struct upmc_abi_read result;
	unsigned int attempt;
	int err;

	for (attempt = 0; owner && page && attempt < MAX_ATTEMPTS; attempt++) {
		if (page->loss)
			return upmc_fail_loss(page->loss);
		if (page->protocol != UPMC_ARCH_PROTOCOL)
			break;
		if (upmc_read_page(page, module->reader, values, module->nr))
			return 0;
		upmc_barrier();
	}

	err = upmc_module_fetch(source, &result, 0);
	if (err)
		return err;
	if (result.loss)
		return upmc_fail_loss(result.loss);
	memcpy(values, result.values, module->nr * sizeof(*values));
	return 0;
}

static void module_disown(struct upmc_source *source)
{
	struct module_source *module = to_module(source);

	close(module->fd);
	module->fd = -1;
	module->page = NULL;
}

static void module_close(struct upmc_source *source)
{
	struct module_source *module = to_module(source);

	if (module->page && !munmap((void *)module->page, sizeof(*module->page)))
		vacated = (void *)module->page;
	if (module->fd >= 0) {
		/* A child that is on its way to exec() may still hold the file. */
		ioctl(module->fd, UPMC_IOC_RELEASE, 0UL);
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

static int create(const struct module_source *module, const struct upmc_request *request,
		  enum upmc_refusal *refusal)
{
	struct upmc_abi_event events[UPMC_MAX_EVENTS];
	struct upmc_abi_create args = {
		.size = sizeof(args),
		.flags = request->cpu < 0 ? 0 : UPMC_CREATE_CPU,
		.cpu = request->cpu < 0 ? 0 : request->cpu,
		.events = (uintptr_t)events,
		.event_size = sizeof(*events),
		.nr_events = request->nr,
	};
	unsigned int i;

	for (i = 0; i < request->nr; i++)
		events[i] = request->events[i]->abi;
	if (!ioctl(module->fd, UPMC_IOC_CREATE, &args))
		return 0;
	/* For a portable cache event, perf may know one of this core's own that we do not. */
	if (args.refusal != UPMC_REFUSAL_ABSENT ||
	    request->events[args.culprit]->perf.type != PERF_TYPE_HW_CACHE)
		*refusal = args.refusal;
	return upmc_fail_refusal(-errno, &args, request);
}

/* Keeps the page only if this library can follow its protocol, which a 32-bit one may not. */
static int map_page(struct module_source *module)
{
	const struct upmc_abi_page *page;
	unsigned int i;

	if (UPMC_ARCH_PROTOCOL == UPMC_PROTOCOL_NONE)
		return 0;
	page = mmap(vacated, sizeof(*page), PROT_READ, MAP_SHARED, module->fd, 0);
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

int upmc_module_open(struct upmc_source **source, const struct upmc_request *request,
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
	err = module->fd < 0 ? module->fd : create(module, request, refusal);
	if (!err && request->cpu < 0)
		err = map_page(module);
	if (err) {
		module_close(&module->source);
		return err;
	}
	*source = &module->source;
	return 0;
}

const struct upmc_abi_page *upmc_module_page(const struct upmc_source *source)
{
	return to_module(source)->page;
}

int upmc_module_fd(const struct upmc_source *source)
{
	return to_module(source)->fd;
}
