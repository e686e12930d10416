// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <stdlib.h>
#include <string.h>

#include "base/environment.h"
#include "base/error.h"
#include "base/locale.h"
#include "base/sysfs.h"
#include "events/pmu.h"
#include "events/table.h"
#include "metrics/definitions.h"
#include "metrics/formula.h"

#define BLANKS " \t\r"

__asm__(".pushsection .rodata\n"
	"upmc_builtin_metrics: .incbin \"lib/measure/metrics/builtin.txt\"\n"
	".byte 0\n"
	".popsection");
extern const char upmc_builtin_metrics[] __attribute__((visibility("hidden")));

static char *trim(char *text)
{
	char *end = strchr(text, '\0');

	while (end > text && strchr(BLANKS, end[-1]))
		*--end = '\0';
	return text + strspn(text, BLANKS);
}

/* Returns NULL, or what is wrong with the line. */
static const char *parse_line(struct upmc_definition *item, char *line)
{
	char *name = trim(strsep(&line, "="));
	size_t length = 0;

	item->is_cpu = !strncmp(name, "cpu ", 4);
	item->name = item->is_cpu ? trim(name + 4) : name;
	if (!line)
		return "expected NAME = FORMULA";
	item->formula = trim(line);
	while (item->name[length] != ':' &&
	       (upmc_is_name_character(item->name[length]) || item->name[length] == '-'))
		length++;
	if (!length || item->name[length] || length > UPMC_MAX_NAME - 4)
		return "a name has 1 to 251 letters, digits, dots, hyphens and underscores";
	return *item->formula ? NULL : "the formula is missing";
}

int upmc_definitions_add(struct upmc_definitions *all, char *text, const char *file)
{
	char *cpus = NULL;

	text += strncmp(text, "\ufeff", 3) ? 0 : 3;
	for (unsigned int number = 1; text; number++) {
		char *comment = strsep(&text, "\n"), *line = trim(strsep(&comment, "#"));
		struct upmc_definition item = { .description = comment ? trim(comment) : "",
						.cpus = cpus,
						.applies = -1 },
				       *items = all->items;
		const char *problem;

		if (*line == '[' && line[strlen(line) - 1] == ']') {
			line[strlen(line) - 1] = '\0';
			cpus = trim(line + 1);
			cpus = *cpus ? cpus : NULL;
			continue;
		}
		if (!*line)
			continue;
		problem = parse_line(&item, line);
		if (problem)
			return upmc_fail(-EINVAL, "%.300s, line %u: %s", file, number, problem);
		if (!(all->nr & (all->nr - 1)))
			items = reallocarray(items, 2 * all->nr + 1, sizeof(item));
		if (!items)
			return upmc_no_memory();
		all->items = items;
		items[all->nr++] = item;
	}
	return 0;
}

static int add_users_file(struct upmc_definitions *all, const char *path)
{
	int err = upmc_read_file(&all->texts[0], path, UPMC_MAX_METRIC_FILE_BYTES);

	if (err == -EFBIG)
		return upmc_fail(-E2BIG, "UPMC_METRICS: %.300s is over the limit of 256 KiB", path);
	if (err)
		return upmc_fail(-EINVAL, "UPMC_METRICS: cannot read %.300s: %s", path,
				 err == -EILSEQ ? "it is not UTF-8 text" : strerror(-err));
	err = upmc_definitions_add(all, all->texts[0], path);
	for (size_t i = 0; !err && i < all->nr; i++)
		if (all->items[i].is_cpu && upmc_cpu_matches("", all->items[i].formula) < 0)
			err = upmc_fail(-EINVAL, "%.300s: %s", path, upmc_errmsg());
	return err;
}

int upmc_definitions_open(struct upmc_definitions *all)
{
	const char *path = upmc_setting(NULL, "UPMC_METRICS");

	*all = (struct upmc_definitions){ .texts[1] = strdup(upmc_builtin_metrics) };
	if (!all->texts[1])
		return upmc_no_memory();
	return (path ? add_users_file(all, path) : 0) ?:
		       upmc_definitions_add(all, all->texts[1], "builtin.txt");
}

void upmc_definitions_close(struct upmc_definitions *all)
{
	free(all->texts[0]);
	free(all->texts[1]);
	free(all->items);
}

static bool is_this_cpu(struct upmc_definitions *all, const char *name, size_t length)
{
	if (!*all->id) {
		struct upmc_pmu_info pmu;
		unsigned int nr_pmus = upmc_pmu_of_cpu(&pmu, -1);

		upmc_cpu_id(all->id, nr_pmus ? &pmu : NULL);
		if (nr_pmus > 1)
			memcpy(all->pmu, pmu.name, sizeof(all->pmu));
	}
	for (size_t i = 0; i < all->nr; i++) {
		struct upmc_definition *item = &all->items[i];

		if (!item->is_cpu || strlen(item->name) != length ||
		    !upmc_same_start(item->name, name, length))
			continue;
		if (item->applies < 0)
			item->applies = upmc_cpu_matches(all->id, item->formula) > 0;
		return item->applies;
	}
	return false;
}

/* In a heading, a space means "or" and a plus sign "and". */
static bool applies(struct upmc_definitions *all, const char *cpus)
{
	bool so_far = true;

	while (cpus) {
		size_t length = strcspn(cpus, BLANKS "+");

		so_far = so_far && is_this_cpu(all, cpus, length);
		cpus += length;
		if (*cpus != '+' && (so_far || !*cpus))
			return so_far;
		so_far = so_far || *cpus != '+';
		cpus++;
	}
	return true;
}

struct upmc_definition *upmc_definition_find(struct upmc_definitions *all, const char *name)
{
	for (size_t i = 0; i < all->nr; i++) {
		struct upmc_definition *item = &all->items[i];

		if (!item->is_cpu && upmc_same_name(item->name, name) && applies(all, item->cpus))
			return item;
	}
	return NULL;
}

bool upmc_definition_is_in(const struct upmc_definition *item, const char *name)
{
	size_t length = strlen(name);

	return !item->is_cpu && upmc_same_start(item->name, name, length) &&
	       (!item->name[length] || item->name[length] == '.');
}

bool upmc_definition_is_offered(struct upmc_definitions *all, const struct upmc_definition *item)
{
	return item->name[0] != '_' && upmc_definition_find(all, item->name) == item;
}
