// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <search.h>
#include <string.h>
#include <sys/param.h>

#include "util.h"
#include "results/places.h"

static int compare_paths(const void *first, const void *second)
{
	const struct path *a = first, *b = second;

	if (a->parent != b->parent)
		return ORDER((uintptr_t)a->parent, (uintptr_t)b->parent);
	return strcmp(a->name, b->name);
}

static struct path *path_for(struct team *team, struct path *parent, const char *name)
{
	const struct path key = { .name = name, .parent = parent };
	struct path **found = tfind(&key, &team->path_index, compare_paths), *path;
	uint32_t height = 1;

	if (found)
		return *found;
	path = must(malloc(sizeof(*path)));
	*path = key;
	path->sibling = parent->first_child;
	parent->first_child = path;
	must(tsearch(path, &team->path_index, compare_paths));
	for (struct path *above = path; above && above->height < height; above = above->parent)
		above->height = height++;
	return path;
}

static int compare_jobs(const void *a, const void *b)
{
	return strcmp(((const struct job *)a)->name, ((const struct job *)b)->name);
}

static struct job *find_job(const struct team *team, const char *name)
{
	const struct job key = { .name = name };
	struct job **found = tfind(&key, &team->job_index, compare_jobs);

	if (!found)
		return NULL;
	return *found;
}

static void add_worker(struct team *team, struct path *top, size_t worker)
{
	struct job *job = top->job;

	if (!job) {
		job = must(malloc(sizeof(*job)));
		*job = (struct job){
			.name = top->name, .top = top, .height = top->height, .next = team->jobs
		};
		must(tsearch(job, &team->job_index, compare_jobs));
		team->jobs = job;
		top->job = job;
	}
	job->workers = grow(job->workers, job->nr_workers, sizeof(*job->workers));
	job->workers[job->nr_workers++] = worker;
}

static void list_paths(struct team *team)
{
	struct path **paths = team->paths;

	for (size_t i = 0; i < team->nr_members; i++) {
		const struct upmc_thread *thread = team->members[i].thread;

		for (const struct upmc_region *region = thread->regions; region;
		     region = region->next) {
			struct path *parent = &team->root;

			if (region->parent)
				parent = paths[region->parent->index];
			paths[region->index] = path_for(team, parent, region->name);
		}
		paths += thread->nr_regions;
	}
}

static void list_jobs(struct team *team)
{
	struct path **paths = team->paths;

	for (size_t i = 0; i < team->nr_members; i++) {
		size_t nr = team->members[i].thread->nr_regions;
		bool may_work = !team->members[i].is_main;

		for (size_t j = 0; j < nr; j++)
			if (may_work && paths[j]->parent == &team->root)
				add_worker(team, paths[j], i);
		paths += nr;
	}
}

/* @around counts, for each member, its outermost regions that the path passes through. */
static bool has_free_worker(const struct job *job, const int *around)
{
	for (size_t i = 0; i < job->nr_workers; i++)
		if (!around[job->workers[i]])
			return true;
	return false;
}

static void count_workers(const struct job *job, int *around, int change)
{
	if (!job)
		return;
	for (size_t i = 0; i < job->nr_workers; i++)
		around[job->workers[i]] += change;
}

static void mark_places(struct team *team, const struct path *parent, int *around)
{
	count_workers(parent->job, around, 1);
	for (struct path *path = parent->first_child; path; path = path->sibling) {
		struct job *job = find_job(team, path->name);

		path->job = job;
		if (job && path != job->top && has_free_worker(job, around)) {
			path->is_place = true;
			job->nr_awaited++;
			job->height = MAX(job->height, path->height);
		}
		if (path->first_child)
			mark_places(team, path, around);
	}
	count_workers(parent->job, around, -1);
}

static int compare_positions(const void *a, const void *b)
{
	return ORDER(*(const size_t *)a, *(const size_t *)b);
}

static bool is_worker(const struct job *job, size_t member)
{
	return bsearch(&member, job->workers, job->nr_workers, sizeof(member), compare_positions);
}

static void mark_leaders(struct team *team)
{
	struct path **paths = team->paths;

	for (size_t i = 0; i < team->nr_members; i++) {
		for (size_t j = 0; j < team->members[i].thread->nr_regions; j++) {
			struct path *path = *paths++;
			struct job *job = path->job;

			if (!job || is_worker(job, i))
				continue;
			if (path->is_place || path == job->top) {
				path->in_leader = true;
				job->is_led = true;
			}
		}
	}
}

void find_places(struct team *team)
{
	int *around = must(calloc(team->nr_members, sizeof(*around)));

	team->paths = must(calloc(team->nr_regions + 1, sizeof(struct path *)));
	list_paths(team);
	list_jobs(team);
	mark_places(team, &team->root, around);
	mark_leaders(team);
	free(around);
}

static void free_job(void *job)
{
	free(((struct job *)job)->workers);
	free(job);
}

void free_places(struct team *team)
{
	tdestroy(team->path_index, free);
	tdestroy(team->job_index, free_job);
	free(team->paths);
}
