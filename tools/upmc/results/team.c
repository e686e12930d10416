// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * The library records each thread by itself. So the thread that leads a parallel block has
 * "solve/work", where its workers have only "work". This gives them one row.
 *
 * A team is the threads and forked children of one rank of one run that count the same events.
 * A job is a name that some of them, other than the main thread, have as an outermost region:
 * those are its workers. The others, with the main thread, are its leaders.
 *
 * A place of a job is a call path that ends in its name, and that a worker can have been called
 * from. That rules out a path which passes through another outermost region of that worker, since
 * the worker would then have recorded it there.
 *
 * If the leaders have one place, the workers join it. If they have several, nothing tells which
 * of them a worker's call came from. So these are gathered in one row, inside the innermost
 * region that holds them all.
 */
#include <search.h>
#include <string.h>
#include <sys/param.h>

#include "util.h"
#include "results/team.h"

/* A call path as the threads recorded it. */
struct path {
	const char *name;
	struct path *parent, *first_child, *sibling;
	struct job *job; /* of the same name, or NULL */
	uint32_t height; /* the levels of regions from here down, with this one */
	bool is_place;
	bool in_leader; /* a leader of its job ran it */
	struct path *next; /* in a job's @arrived, and then in the team's @to_visit */
	struct branch *row;
};

struct job {
	const char *name;
	size_t *workers; /* their positions in the team, in rising order */
	size_t nr_workers;
	struct path *top; /* the path of the workers */
	bool is_led; /* a leader has a place, or the main thread has @top */
	uint32_t height; /* the greatest of @top and the places */

	/* A place has arrived when the row around it is known, which may take other jobs. */
	size_t nr_awaited;
	struct path *arrived;
	struct branch *holder; /* the innermost row around the leaders' places that have arrived */
	bool gathers; /* those are in different rows */
	struct branch *row;
	struct job *next, *next_with_holder;
};

struct team {
	struct tree *tree;
	const struct member *members;
	size_t nr_members;
	struct path root;
	struct path **paths; /* of each region of each member */
	size_t nr_regions;
	void *path_index, *job_index; /* for tsearch() */
	struct job *jobs, *jobs_with_holder;
	struct path *to_visit; /* these have their rows, and their children do not */
};

static bool is_forked(const struct member *member)
{
	return condition_number(member->file, "parent");
}

static int64_t pid_of(const struct member *member)
{
	return condition_number(member->file, "pid");
}

static bool is_main(const struct member *member)
{
	return !is_forked(member) && member->thread->tid == (uint64_t)pid_of(member);
}

int by_place_in_team(const void *first, const void *second)
{
	const struct member *a = first, *b = second;

	if (is_forked(a) != is_forked(b))
		return ORDER(is_forked(a), is_forked(b));
	if (is_main(a) != is_main(b))
		return ORDER(is_main(b), is_main(a));
	if (pid_of(a) != pid_of(b))
		return ORDER(pid_of(a), pid_of(b));
	return ORDER(a->thread->tid, b->thread->tid);
}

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
		bool may_work = !is_main(&team->members[i]);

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

static void find_places(struct team *team, const struct path *parent, int *around)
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
			find_places(team, path, around);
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

static void find_leaders(struct team *team)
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

/* Also true of a row and itself. */
static bool is_inside(const struct branch *row, const struct branch *outer)
{
	while (row && row != outer)
		row = row->parent;
	return row;
}

static size_t level_of(const struct branch *row)
{
	if (!row->parent)
		return 0;
	return row->depth + 1;
}

static struct branch *innermost_around(struct branch *a, struct branch *b)
{
	while (a != b) {
		if (level_of(a) > level_of(b))
			a = a->parent;
		else
			b = b->parent;
	}
	return a;
}

/* Whether @path, whose job has its row, goes there. Otherwise it stays in the row around it. */
static bool joins(const struct path *path)
{
	const struct branch *around = path->parent->row;
	const struct job *job = path->job;

	if (path == job->top)
		return true;
	if (!path->is_place)
		return false;
	if (!is_inside(around, job->holder) || is_inside(around, job->row))
		return false;
	return path->in_leader || job->gathers;
}

static void give_row(struct team *team, struct path *path)
{
	if (path->job && joins(path))
		path->row = path->job->row;
	else
		path->row = branch_child(team->tree, path->parent->row, path->name);
	if (path->row->parent != path->parent->row) {
		team->tree->has_joined = true;
		if (path->is_place)
			path->row->is_gathered = true;
	}
	path->next = team->to_visit;
	team->to_visit = path;
}

/* Chooses the row of @job, by the places that have arrived. */
static void settle(struct team *team, struct job *job)
{
	if (job->row)
		return;
	job->holder = job->holder ?: team->tree->root;
	while (level_of(job->holder) + job->height > UPMC_REGION_MAX_DEPTH) {
		job->holder = job->holder->parent;
		job->gathers = true;
	}
	job->row = branch_child(team->tree, job->holder, job->name);
	while (job->arrived) {
		struct path *path = job->arrived;

		job->arrived = path->next;
		give_row(team, path);
	}
}

static void widen_holder(struct team *team, struct job *job, struct branch *around)
{
	if (!job->holder) {
		job->holder = around;
		job->next_with_holder = team->jobs_with_holder;
		team->jobs_with_holder = job;
	} else if (around != job->holder) {
		job->holder = innermost_around(job->holder, around);
		job->gathers = true;
	}
}

static void arrive(struct team *team, struct path *path)
{
	struct job *job = path->job;

	/* Where only workers have places, one of them leads, and its outermost calls count too. */
	if (path->in_leader || !job->is_led)
		widen_holder(team, job, path->parent->row);
	path->next = job->arrived;
	job->arrived = path;
	if (path->is_place)
		job->nr_awaited--;
	if (!job->nr_awaited)
		settle(team, job);
}

static bool awaits_job(const struct path *path)
{
	const struct job *job = path->job;

	if (!job || job->row)
		return false;
	return path->is_place || path == job->top;
}

static void visit_next(struct team *team)
{
	const struct path *parent = team->to_visit;

	team->to_visit = parent->next;
	for (struct path *path = parent->first_child; path; path = path->sibling) {
		if (awaits_job(path))
			arrive(team, path);
		else
			give_row(team, path);
	}
}

/*
 * Jobs can wait for each other, as "a/b" and "b/a" do. Then all that know of a leader's place go
 * on together, or else all go to the top. To pick one would make the order of threads matter.
 */
static void end_waiting(struct team *team)
{
	for (struct job *job = team->jobs_with_holder; job; job = job->next_with_holder)
		settle(team, job);
	team->jobs_with_holder = NULL;
	if (team->to_visit)
		return;
	for (struct job *job = team->jobs; job; job = job->next)
		settle(team, job);
}

static void give_rows(struct team *team)
{
	team->root.row = team->tree->root;
	team->to_visit = &team->root;
	while (team->to_visit) {
		visit_next(team);
		if (!team->to_visit)
			end_waiting(team);
	}
}

static void free_job(void *job)
{
	free(((struct job *)job)->workers);
	free(job);
}

static void join(struct team *team, struct branch **rows)
{
	int *around = must(calloc(team->nr_members, sizeof(*around)));

	team->paths = must(calloc(team->nr_regions + 1, sizeof(struct path *)));
	list_paths(team);
	list_jobs(team);
	find_places(team, &team->root, around);
	find_leaders(team);
	give_rows(team);
	for (size_t i = 0; i < team->nr_regions; i++)
		rows[i] = team->paths[i]->row;
	tdestroy(team->path_index, free);
	tdestroy(team->job_index, free_job);
	free(team->paths);
	free(around);
}

/* A thread that is alone has nobody to join, and needs no memory for that. */
static void keep_paths(struct tree *tree, const struct upmc_thread *thread, struct branch **rows)
{
	for (const struct upmc_region *region = thread->regions; region; region = region->next) {
		struct branch *parent = tree->root;

		if (region->parent)
			parent = rows[region->parent->index];
		rows[region->index] = branch_child(tree, parent, region->name);
	}
}

struct branch **join_team(struct tree *tree, const struct member *members, size_t nr)
{
	struct team team = { .tree = tree, .members = members, .nr_members = nr };
	struct branch **rows;

	for (size_t i = 0; i < nr; i++)
		team.nr_regions += members[i].thread->nr_regions;
	rows = must(calloc(team.nr_regions + 1, sizeof(struct branch *)));
	if (nr > 1)
		join(&team, rows);
	else
		keep_paths(tree, members->thread, rows);
	return rows;
}
