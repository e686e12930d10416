// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <string.h>

#include "base/macros.h"
#include "base/shield.h"
#include "metrics/builtin.h"
#include "metrics/lines.h"

__asm__(".pushsection .rodata\n"
	".globl upmc_builtin_metrics\n"
	".hidden upmc_builtin_metrics\n"
	"upmc_builtin_metrics: .incbin \"lib/measure/metrics/builtin.txt\"\n"
	".byte 0\n"
	".popsection");

extern const char upmc_builtin_metrics[] __attribute__((visibility("hidden")));

/*
 * The storage is static, so there is nothing to free when a plugin is unloaded. If builtin.txt
 * outgrows it or has a faulty line, there are no built-in metrics at all, which no test run misses.
 */
static char text[32 << 10];
static struct upmc_definition items[768];
static struct upmc_index builtin;

/* The child of a fork() that came in the middle of this runs it again from the start. */
static void parse(void)
{
	size_t nr;

	builtin = (struct upmc_index){ 0 };
	if (!memccpy(text, upmc_builtin_metrics, '\0', sizeof(text)))
		return;
	if (upmc_lines_parse(items, &nr, ARRAY_SIZE(items), text, "builtin.txt"))
		return;
	for (size_t i = 0; i < nr; i++)
		items[i].is_builtin = true;
	upmc_index_prepend(&builtin, items, nr);
}

const struct upmc_index *upmc_builtin_index(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	static _Atomic bool parsed; /* which saves the shield's system calls */

	if (!parsed) {
		upmc_shield();
		pthread_once(&once, parse);
		upmc_unshield();
		parsed = true;
	}
	return &builtin;
}

/* The parts of metrics state no direction, and so are not found. */
static const struct upmc_definition *find(const char *name)
{
	size_t length = strcspn(name, ":");

	upmc_for_each_in_chain(item, upmc_builtin_index(), name, length)
		if (item->better && upmc_definition_is_named(item, name, length))
			return item;
	return NULL;
}

const char *upmc_builtin_formula(const char *name)
{
	const struct upmc_definition *item = find(name);

	if (!item)
		return NULL;
	return item->formula;
}

enum upmc_better upmc_builtin_better(const char *name)
{
	const struct upmc_definition *item = find(name);

	if (!item)
		return UPMC_BETTER_UNKNOWN;
	return item->better;
}
