/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * Where the workers of a team can have been called from.
 *
 * A team is the threads and forked children of one rank of one run that count the same events.
 * A job is a name that some of them, other than the main thread, have as an outermost region:
 * those are its workers. The others, with the main thread, are its leaders.
 *
 * A place of a job is a call path that ends in its name, and that a worker can have been called
 * from. That rules out a path which passes through another outermost region of that worker, since
 * the worker would then have recorded it there.
 */
#ifndef UPMC_TOOL_PLACES_H
#define UPMC_TOOL_PLACES_H

#include "results/merge.h"

/* A call path as the threads recorded it. */
struct path {
	const char *name;
	struct path *parent, *first_child, *sibling;
	struct job *job; /* of the same name, or NULL */
	uint32_t height; /* the levels of regions from here down, with this one */
	bool is_place;
	bool in_leader; /* a leader of its job ran it */

	/* The rest is for team.c. */
	struct path *next; /* in a job's @arrived, and then in the team's @to_visit */
	struct branch *row;
};

struct job {
	const char *name;
	struct job *next;
	size_t *workers; /* their positions in the team, in rising order */
	size_t nr_workers;
	struct path *top; /* the path of the workers */
	bool is_led; /* a leader has a place, or the main thread has @top */
	uint32_t height; /* the greatest of @top and the places */
	size_t nr_awaited; /* the places that have not arrived */

	/* The rest is for team.c. A place arrives when the row around it is known. */
	struct path *arrived;
	struct branch *holder; /* the innermost row around the leaders' places that have arrived */
	bool gathers; /* those are in different rows */
	struct branch *row;
	struct job *next_with_holder;
};

struct team {
	struct tree *tree;
	const struct member *members;
	size_t nr_members;
	struct path root;
	struct path **paths; /* of each region of each member */
	size_t nr_regions;
	void *path_index, *job_index; /* for tsearch() */
	struct job *jobs;

	/* The rest is for team.c. */
	struct job *jobs_with_holder;
	struct path *to_visit; /* these have their rows, and their children do not */
};

/* Lists the paths and the jobs of a @team that has its members, and marks the places. */
void find_places(struct team *team);
void free_places(struct team *team);

#endif /* UPMC_TOOL_PLACES_H */
