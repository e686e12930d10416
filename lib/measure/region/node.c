// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* A thread's tree of call paths. */
#include <errno.h>
#include <link.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "result/result.h"
#include "region/thread.h"
#include "base/error.h"
#include "base/shield.h"

/* Looks at the first object alone: that is the program, which cannot be unloaded. */
static int find_in_read_only(struct dl_phdr_info *object, size_t size, void *text)
{
	for (const ElfW(Phdr) *segment = object->dlpi_phdr;
	     segment < object->dlpi_phdr + object->dlpi_phnum; segment++) {
		if (segment->p_type == PT_LOAD && !(segment->p_flags & PF_W) &&
		    (uintptr_t)text - object->dlpi_addr - segment->p_vaddr < segment->p_memsz)
			return 1;
	}
	return -1;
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
	node->literal = dl_iterate_phdr(find_in_read_only, (void *)name) > 0 ? name : node->name;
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
	if (!node || !tsearch(node, &parent->children, compare_nodes)) {
		free(node);
		return upmc_no_memory();
	}
	node->parent = parent;
	node->level = parent->level + 1;
	node->index = thread->nr_nodes;
	thread->last->next = node;
	thread->last = node;
	upmc_publish(thread->nr_nodes, node->index + 1);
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
	struct upmc_node *node = thread->current;

	while (node->level && (!name || strcmp(node->name, name) != 0))
		node = node->parent;
	return node->level ? node : NULL;
}

int upmc_thread_find(struct upmc_live_thread *thread, const char *name, struct upmc_node **node)
{
	int err = upmc_check_name("region", name);
	struct upmc_node *child = err ? NULL : upmc_node_child(thread->current, name);

	if (child)
		*node = child;
	if (err || child)
		return err;
	upmc_shield();
	err = add_node(thread, name, node);
	upmc_unshield();
	return err;
}
