// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/lock.h"
#include "base/sysfs.h"
#include "events/table.h"
#include "metrics/builtin.h"
#include "metrics/lines.h"
#include "metrics/user_file.h"

/* The file that was parsed last, of which this is one user. It changes under the library's lock. */
static struct upmc_user_file *_Atomic latest;

static bool cpu_exists(const struct upmc_index *index, const char *name, size_t length)
{
	upmc_for_each_in_chain(item, index, name, length)
		if (item->is_cpu && upmc_definition_is_named(item, name, length))
			return true;
	return false;
}

static int check_heading(const struct upmc_index *index, const struct upmc_definition *item,
			 const char *path)
{
	const char *name = item->heading;

	while (name && *name) {
		size_t length;

		name += strspn(name, " +!");
		length = strcspn(name, " +");
		if (!cpu_exists(index, name, length))
			return upmc_fail(
				-EINVAL,
				"%.300s, line %u: no line \"cpu NAME = PATTERN\" defines \"%.*s\"",
				path, item->heading_line, (int)length, name);
		name += length;
	}
	return 0;
}

/* These faults are reported for all lines, since they would keep a line from ever applying. */
static int check(const struct upmc_index *index, const char *path)
{
	unsigned int checked_line = 0;

	upmc_for_each_definition(item, index) {
		bool matches;
		int err;

		if (item->is_builtin)
			break;
		if (item->is_cpu && upmc_match_cpu(&matches, "", item->formula))
			return upmc_fail(-EINVAL, "%.300s, line %u: %s", path, item->line,
					 upmc_errmsg());
		if (item->heading_line == checked_line)
			continue;
		err = check_heading(index, item, path);
		if (err)
			return err;
		checked_line = item->heading_line;
	}
	return 0;
}

static int fill(struct upmc_user_file *file, size_t capacity, const char *text, const char *path)
{
	size_t nr;
	int err;

	file->text = strdup(text);
	file->pieces = strdup(text);
	if (!file->text || !file->pieces)
		return upmc_no_memory();
	upmc_lines_clean(file->pieces);
	err = upmc_lines_parse(file->items, &nr, capacity, file->pieces, path);
	if (err)
		return err;
	file->index = *upmc_builtin_index();
	upmc_index_prepend(&file->index, file->items, nr);
	return check(&file->index, path);
}

int upmc_user_file_parse(struct upmc_user_file **file, const char *text, const char *path)
{
	size_t capacity = 0;
	int err;

	/* Each definition has such a sign. */
	for (const char *sign = strchr(text, '='); sign; sign = strchr(sign + 1, '='))
		capacity++;
	*file = calloc(1, sizeof(**file) + capacity * sizeof(*(*file)->items));
	if (!*file)
		return upmc_no_memory();
	(*file)->nr_users = 1;
	err = fill(*file, capacity, text, path);
	if (err) {
		upmc_user_file_put(*file);
		*file = NULL;
	}
	return err;
}

/* The caller holds the lock. */
static int make_latest(const char *text, const char *path)
{
	struct upmc_user_file *file;
	int err;

	if (latest && !strcmp(latest->text, text))
		return 0;
	err = upmc_user_file_parse(&file, text, path);
	if (err)
		return err;
	upmc_user_file_put(atomic_exchange(&latest, file));
	return 0;
}

/* The file's time stamps are too coarse to show each change, so its text is compared. */
int upmc_user_file_get(struct upmc_user_file **file, const char *path)
{
	char *text;
	int err = upmc_read_file(&text, path, UPMC_MAX_METRIC_FILE_BYTES);

	*file = NULL;
	if (err == -EFBIG)
		return upmc_fail(-E2BIG, "UPMC_METRICS: %.300s is over the limit of 256 KiB", path);
	if (err)
		return upmc_fail(-EINVAL, "UPMC_METRICS: cannot read %.300s: %s", path,
				 err == -EILSEQ ? "it is not UTF-8 text" : strerror(-err));
	upmc_lock();
	err = make_latest(text, path);
	if (!err) {
		*file = latest;
		(*file)->nr_users++;
	}
	upmc_unlock();
	free(text);
	return err;
}

void upmc_user_file_put(struct upmc_user_file *file)
{
	if (!file || atomic_fetch_sub(&file->nr_users, 1) > 1)
		return;
	free(file->text);
	free(file->pieces);
	free(file);
}

/*
 * A plugin that holds the static library would lose the file when it is unloaded. In a child that
 * missed the fork handlers, the lock may be held by a thread that is not there.
 */
static __attribute__((destructor(101))) void forget_latest(void)
{
	if (!latest || upmc_missed_fork())
		return;
	upmc_lock();
	upmc_user_file_put(atomic_exchange(&latest, NULL));
	upmc_unlock();
}
