// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* A thread's tree of call paths. */
#include <dlfcn.h>
#include <errno.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/shield.h"
#include "region/thread.h"
#include "result/program.h"
#include "result/result.h"

/* Gives the loaded segment that holds @address, or NULL. */
static const segment_header *segment_at(struct upmc_segments segments, uintptr_t address)
{
	for (size_t i = 0; i < segments.nr; i++) {
		const segment_header *segment = &segments.items[i];
		uintptr_t start = segments.base + segment->p_vaddr;

		if (segment->p_type == PT_LOAD && address - start < segment->p_memsz)
			return segment;
	}
	return NULL;
}

/*
 * The text at such an address never changes, so the address alone identifies it. A library's
 * could be unloaded.
 */
static bool is_literal_of_program(const char *text)
{
	const segment_header *segment = segment_at(upmc_program_segments(), (uintptr_t)text);

	return segment && !(segment->p_flags & PF_W);
}

/* A forked child finds the lock of dladdr() free, unlike that of dl_iterate_phdr(). */
bool upmc_is_static(uintptr_t address)
{
	Dl_info library;

	if (segment_at(upmc_program_segments(), address))
		return true;
	return dladdr((const void *)address, &library);
}

struct upmc_node *upmc_node_new(const char *name, unsigned int nr_events)
{
	size_t n = 1 + nr_events, length = strlen(name) + 1;
	struct upmc_meter *meters;
	struct upmc_node *node =
		calloc(1, sizeof(*node) + n * (sizeof(*node->start) + sizeof(*meters)) + length);

	if (!node)
		return NULL;
	meters = upmc_meters(node, nr_events);
	node->name = memcpy(&meters[n], name, length);
	node->literal = is_literal_of_program(name) ? name : node->name;
	for (size_t i = 0; i < n; i++)
		meters[i].min = UINT64_MAX;
	return node;
}

static int compare_nodes(const void *a, const void *b)
{
	return strcmp(((const struct upmc_node *)a)->name, ((const struct upmc_node *)b)->name);
}

static int add_node(struct upmc_live_thread *thread, const char *name, struct upmc_node **result)
{
	struct upmc_node *parent = thread->current, *node;

	if (parent->level == UPMC_REGION_MAX_DEPTH)
		return upmc_fail(-E2BIG, "region \"%s\" would nest more than %d deep", name,
				 UPMC_REGION_MAX_DEPTH);
	if (thread->nr_nodes == UPMC_REGION_MAX_PATHS)
		return upmc_fail(
			-E2BIG,
			"region \"%s\" is past the limit of %d distinct regions in a thread", name,
			UPMC_REGION_MAX_PATHS);
	node = upmc_node_new(name, thread->nr_events);
	if (!node)
		return upmc_no_memory();
	if (!tsearch(node, &parent->children, compare_nodes)) {
		free(node);
		return upmc_no_memory();
	}
	node->parent = parent;
	node->level = parent->level + 1;
	node->first_cpu = sched_getcpu();
	node->index = thread->nr_nodes;
	thread->last->next = node;
	thread->last = node;
	upmc_publish(thread->nr_nodes, node->index + 1);
	upmc_nr_records++;
	*result = node;
	return 0;
}

struct upmc_node *upmc_node_child(const struct upmc_node *parent, const char *name)
{
	const struct upmc_node key = { .name = name };
	struct upmc_node **found = tfind(&key, &parent->children, compare_nodes);

	return found ? *found : NULL;
}

struct upmc_node *upmc_find_open(const struct upmc_live_thread *thread, const char *name)
{
	if (!name)
		return NULL;
	for (struct upmc_node *node = thread->current; node->level; node = node->parent)
		if (strcmp(node->name, name) == 0)
			return node;
	return NULL;
}

int upmc_thread_find(struct upmc_live_thread *thread, const char *name, struct upmc_node **node)
{
	int err = upmc_check_name("region", name);
	struct upmc_node *child;

	if (err)
		return err;
	child = upmc_node_child(thread->current, name);
	if (child) {
		*node = child;
		return 0;
	}
	upmc_shield();
	err = add_node(thread, name, node);
	upmc_unshield();
	return err;
}
