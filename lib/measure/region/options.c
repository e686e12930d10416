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

#define KNOWN_FLAGS (UPMC_REGION_NO_FILE | UPMC_REGION_QUIET)

bool upmc_regions_off;

/* The library's lock guards @events, @events_fixed and @directory. */
static char *events; /* NULL for the default */
static bool events_fixed;
static char *directory; /* absolute, since the program may change its own before it exits */
static _Atomic bool no_file;
static struct upmc_plan *_Atomic the_plan;

static char *absolute(const char *chosen)
{
	const char *name = upmc_setting(chosen, "UPMC_OUTPUT") ?: "upmc-results";
	char *cwd = name[0] == '/' ? NULL : getcwd(NULL, 0);
	char *joined = cwd ? upmc_join_path(cwd, name) : strdup(name);

	free(cwd);
	return joined;
}

const char *upmc_options_directory(void)
{
	if (!directory)
		directory = absolute(NULL);
	return directory;
}

static bool is_one_of(const char *word, const char *const *words)
{
	while (*words && !upmc_same_name(word, *words))
		words++;
	return *words;
}

bool upmc_options_off(void)
{
	static const char *const off[] = { "off", "0", "no", "false", NULL };
	static const char *const on[] = { "on", "1", "yes", "true", "", NULL };
	static _Atomic bool decided, warned;

	if (!decided) {
		const char *setting = upmc_setting(NULL, "UPMC_REGIONS") ?: "";
		char word[8] = "", more;
		bool known = sscanf(setting, "%7s %c", word, &more) < 2;

		if (known && is_one_of(word, off))
			__atomic_store_n(&upmc_regions_off, true, __ATOMIC_RELAXED);
		else if (!(known && is_one_of(word, on)) && !atomic_exchange(&warned, true))
			upmc_warn("UPMC_REGIONS is \"%s\", not on or off, so regions stay on",
				  setting);
		decided = true;
	}
	return __atomic_load_n(&upmc_regions_off, __ATOMIC_RELAXED);
}

bool upmc_options_want_file(void)
{
	return !no_file;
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
	struct upmc_plan *made = NULL, *none = NULL;
	int err = the_plan ? 0 : upmc_plan_open(&made, list);

	if (made && !atomic_compare_exchange_strong(&the_plan, &none, made))
		upmc_plan_close(made);
	*plan = the_plan;
	return err;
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

static int check_options(const struct upmc_region_opts *opts, const char *output)
{
	const char *list = upmc_setting(opts->events, "UPMC_EVENTS");
	struct upmc_set *set = NULL;
	struct upmc_plan *plan;
	int err;

	if (opts->flags & ~KNOWN_FLAGS)
		return upmc_fail(-EINVAL, "opts.flags has the unknown bits %#x",
				 opts->flags & ~KNOWN_FLAGS);
	if (list && *list) {
		err = upmc_plan_open(&plan, list) ?:
			      plan->nr_events	  ? upmc_open(&set, plan->events, NULL) :
						    0;
		upmc_close(set);
		upmc_plan_close(plan);
		if (upmc_list_at_fault(err))
			return err;
	}
	return opts->output && !upmc_options_off() ? upmc_prepare_directory(output) : 0;
}

static int check_unused(void)
{
	return events_fixed ?
		       upmc_fail(-EBUSY, "regions are configured before the first one begins") :
		       0;
}

int upmc_region_configure(const struct upmc_region_opts *opts)
{
	struct upmc_region_opts copy;
	char *new_events, *new_directory;
	int err = upmc_sized_in(&copy, sizeof(copy), opts,
				upmc_size_through(struct upmc_region_opts, output));

	upmc_lock();
	err = err ?: check_unused();
	upmc_unlock();
	if (err)
		return err;

	upmc_shield();
	new_events = copy.events ? strdup(copy.events) : NULL;
	new_directory = absolute(copy.output);
	if (!new_directory || (copy.events && !new_events))
		err = upmc_no_memory();
	else
		err = check_options(&copy, new_directory);

	upmc_lock();
	err = err ?: check_unused();
	free(err ? new_events : events);
	free(err ? new_directory : directory);
	if (!err) {
		events = new_events;
		directory = new_directory;
		no_file = copy.flags & UPMC_REGION_NO_FILE;
		upmc_silence_warnings(copy.flags & UPMC_REGION_QUIET);
	}
	upmc_unlock();
	upmc_unshield();
	return err;
}
