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

#include "base/environment.h"
#include "base/error.h"
#include "set/module.h"

/* A retry takes an interrupt at the wrong moment. This many in a row mean an unsound counter. */
#define MAX_ATTEMPTS 64

struct module_source {
	struct upmc_source source;
	int fd;
	unsigned long cookie; /* 0 from the first release's module */
	const struct upmc_abi_page *page;
	unsigned int nr;
	uintptr_t reader[];
};

/* The address of the last page unmapped. As a hint, it spares the kernel the search for a free address. */
static void *_Atomic last_page_address;

static struct module_source *to_module(const struct upmc_source *source)
{
	return (struct module_source *)source;
}

static int control(const struct upmc_source *source, unsigned long cmd, const char *action)
{
	const struct module_source *module = to_module(source);

	return ioctl(module->fd, cmd, module->cookie) ? upmc_fail_set_ioctl(action) : 0;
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
	return fetch(to_module(source), result, flags) ? 0 : upmc_fail_set_ioctl("read");
}

int upmc_module_collect(const struct upmc_source *source, uint64_t usec)
{
	const struct module_source *module = to_module(source);
	struct upmc_abi_collect args = { .size = sizeof(args),
					 .usec = usec,
					 .cookie = module->cookie };

	return ioctl(module->fd, UPMC_IOC_COLLECT, &args);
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
	struct upmc_abi_read unused;

	if (fetch(module, &unused, 0))
		close(module->fd);
	module->fd = -1;
	module->page = NULL;
}

static void module_close(struct upmc_source *source)
{
	struct module_source *module = to_module(source);

	if (module->page && !munmap((void *)module->page, sizeof(*module->page)))
		last_page_address = (void *)module->page;
	/*
	 * A child that is on its way to exec() may still hold the file, hence the release. If that
	 * fails, the program has closed the descriptor, and its number may be another file's by now.
	 */
	if (module->fd >= 0 && !ioctl(module->fd, UPMC_IOC_RELEASE, module->cookie))
		close(module->fd);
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
		.flags = request->cpu < 0 ? 0 : UPMC_CREATE_CPU,
		.cpu = request->cpu < 0 ? 0 : request->cpu,
		.events = (uintptr_t)events,
		.event_size = sizeof(*events),
		.nr_events = request->nr,
	};
	unsigned int i;
	int err;

	for (i = 0; i < request->nr; i++)
		events[i] = request->events[i]->abi;
	if (!ioctl(module->fd, UPMC_IOC_CREATE, &args)) {
		module->cookie = args.cookie;
		return 0;
	}
	err = -errno;
	close(module->fd);
	module->fd = -1;
	/* For a portable cache event, perf may know one of this core's own that we do not. */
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
