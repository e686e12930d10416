// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <upmc/region.h>

#include "base/environment.h"
#include "base/error.h"
#include "base/locale.h"
#include "base/shield.h"
#include "base/sized.h"
#include "region/options.h"
#include "region/process.h"
#include "result/file.h"
#include "text/warn.h"

#define KNOWN_FLAGS (UPMC_REGION_NO_FILE | UPMC_REGION_QUIET | UPMC_REGION_NO_CHECKPOINTS)

bool upmc_regions_off;

/* The library's lock guards @events, @events_fixed and @directory. */
static char *events; /* NULL for the default */
static bool events_fixed;
static char *directory; /* absolute, since the program may change its own before it exits */
static _Atomic uint32_t chosen_flags;
static struct upmc_plan *_Atomic the_plan;

static char *absolute_directory(const char *chosen)
{
	const char *name = upmc_setting(chosen, "UPMC_OUTPUT") ?: "upmc-results";
	char *cwd, *joined;

	if (name[0] == '/')
		return strdup(name);
	cwd = getcwd(NULL, 0);
	if (!cwd)
		return strdup(name);
	joined = upmc_join_path(cwd, name);
	free(cwd);
	return joined;
}

const char *upmc_options_directory(void)
{
	if (!directory)
		directory = absolute_directory(NULL);
	return directory;
}

/* Whether @setting is one of @words, apart from letter case and the blanks around it. */
static bool is_one_of(const char *setting, const char *const *words)
{
	char word[8] = "", more;

	if (sscanf(setting, "%7s %c", word, &more) == 2)
		return false;
	for (; *words; words++)
		if (upmc_same_name(word, *words))
			return true;
	return false;
}

/* A variable of the environment that switches something off. It is read once. */
struct toggle {
	const char *variable, *what;
	_Atomic bool decided, off, warned;
};

/* Several threads may get here at once. They all find the same, and only one warns. */
static void read_toggle(struct toggle *toggle)
{
	static const char *const off[] = { "off", "0", "no", "false", NULL };
	static const char *const on[] = { "on", "1", "yes", "true", "", NULL };
	const char *setting = upmc_setting(NULL, toggle->variable) ?: "";

	if (is_one_of(setting, off))
		toggle->off = true;
	else if (!is_one_of(setting, on) && !atomic_exchange(&toggle->warned, true))
		upmc_warn("%s is \"%s\", not on or off, so %s stay on", toggle->variable, setting,
			  toggle->what);
	toggle->decided = true;
}

static bool is_off(struct toggle *toggle)
{
	if (!toggle->decided)
		read_toggle(toggle);
	return toggle->off;
}

bool upmc_options_off(void)
{
	static struct toggle regions = { .variable = "UPMC_REGIONS", .what = "regions" };

	if (!is_off(&regions))
		return false;
	__atomic_store_n(&upmc_regions_off, true, __ATOMIC_RELAXED);
	return true;
}

bool upmc_options_want_file(void)
{
	return !(chosen_flags & UPMC_REGION_NO_FILE);
}

bool upmc_options_want_checkpoints(void)
{
	static struct toggle checkpoints = { .variable = "UPMC_CHECKPOINTS",
					     .what = "checkpoints" };

	if (chosen_flags & (UPMC_REGION_NO_FILE | UPMC_REGION_NO_CHECKPOINTS))
		return false;
	return !is_off(&checkpoints);
}

int upmc_options_events(const char **list)
{
	const char *setting = upmc_setting(NULL, "UPMC_EVENTS");

	if (!events_fixed && !events && setting) {
		events = strdup(setting);
		if (!events)
			return upmc_no_memory();
	}
	events_fixed = true;
	*list = events;
	return 0;
}

int upmc_options_plan(const struct upmc_plan **plan, const char *list)
{
	if (!the_plan) {
		struct upmc_plan *made, *none = NULL;
		int err = upmc_plan_open(&made, list);

		if (err)
			return err;
		/* Another thread may have made one meanwhile. */
		if (!atomic_compare_exchange_strong(&the_plan, &none, made))
			upmc_plan_close(made);
	}
	*plan = the_plan;
	return 0;
}

const struct upmc_pair *upmc_options_formulas(void)
{
	return the_plan ? the_plan->formulas : NULL;
}

bool upmc_list_at_fault(int err)
{
	return err == -ENOENT || err == -EOPNOTSUPP || err == -ENOSPC || err == -E2BIG ||
	       err == -EINVAL;
}

static int try_list(const char *list)
{
	struct upmc_set *set = NULL;
	struct upmc_plan *plan;
	int err = upmc_plan_open(&plan, list);

	if (err)
		return err;
	if (plan->nr_events)
		err = upmc_open(&set, plan->events, NULL);
	upmc_close(set);
	upmc_plan_close(plan);
	return err;
}

static int check_options(const struct upmc_region_opts *opts, const char *output)
{
	const char *list = upmc_setting(opts->events, "UPMC_EVENTS");

	if (opts->flags & ~KNOWN_FLAGS)
		return upmc_fail(-EINVAL, "opts.flags has the unknown bits %#x",
				 opts->flags & ~KNOWN_FLAGS);
	if (list && *list) {
		int err = try_list(list);

		if (upmc_list_at_fault(err))
			return err;
	}
	if (!opts->output || upmc_options_off())
		return 0;
	return upmc_prepare_directory(output);
}

static int check_unused(void)
{
	int err = 0;

	upmc_lock();
	if (events_fixed)
		err = upmc_fail(-EBUSY, "regions are configured before the first one begins");
	upmc_unlock();
	return err;
}

/* Takes over both strings if it succeeds. A first region may have begun since the last check. */
static int store_options(char *new_events, char *new_directory, uint32_t flags)
{
	int err;

	upmc_lock();
	err = check_unused();
	if (!err) {
		free(events);
		free(directory);
		events = new_events;
		directory = new_directory;
		chosen_flags = flags;
		upmc_silence_warnings(flags & UPMC_REGION_QUIET);
	}
	upmc_unlock();
	return err;
}

static int apply_options(const struct upmc_region_opts *opts)
{
	char *new_directory = absolute_directory(opts->output);
	char *new_events = NULL;
	int err;

	if (opts->events)
		new_events = strdup(opts->events);
	if (!new_directory || (opts->events && !new_events)) {
		err = upmc_no_memory();
		goto fail;
	}
	err = check_options(opts, new_directory);
	if (err)
		goto fail;
	err = store_options(new_events, new_directory, opts->flags);
	if (err)
		goto fail;
	return 0;

fail:
	free(new_events);
	free(new_directory);
	return err;
}

int upmc_region_configure(const struct upmc_region_opts *opts)
{
	struct upmc_region_opts copy;
	int err = upmc_sized_in(&copy, sizeof(copy), opts,
				upmc_size_through(struct upmc_region_opts, output));

	if (err)
		return err;
	err = check_unused();
	if (err)
		return err;
	upmc_shield();
	err = apply_options(&copy);
	upmc_unshield();
	return err;
}
