// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * The library records each thread by itself. So the thread that leads a parallel block has
 * "solve/work", where its workers have only "work". This gives them one row. places.h has the
 * terms.
 *
 * If the leaders have one place for a job, its workers join that. If they have several, nothing
 * tells which of them a worker's call came from. So these are gathered in one row, inside the
 * innermost region that holds them all.
 */
#include "util.h"
#include "results/places.h"
#include "results/team.h"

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

static void join(struct team *team, struct branch **rows)
{
	find_places(team);
	give_rows(team);
	for (size_t i = 0; i < team->nr_regions; i++)
		rows[i] = team->paths[i]->row;
	free_places(team);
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
