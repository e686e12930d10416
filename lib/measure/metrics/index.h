/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Definitions in their order of precedence, and a way to those of one name. */
#ifndef UPMC_METRICS_INDEX_H
#define UPMC_METRICS_INDEX_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <upmc/result.h>

#define UPMC_INDEX_CHAINS 128

/* Threads share a definition. Once it is in an index, only @verdicts changes. */
struct upmc_definition {
	const char *name;
	const char *formula;
	const char *description; /* or "" */
	const char *heading; /* of its section, which names the CPUs that it is for; or NULL */
	unsigned int line, heading_line; /* in its file, for messages */
	enum upmc_better better; /* as it states itself */
	bool is_builtin;

	/* A "cpu" line gives a name to some CPUs, and @formula is then a regular expression. */
	bool is_cpu;

	_Atomic uint32_t verdicts; /* see cpu.h */

	struct upmc_definition *next, *next_in_chain;
};

/* A copy of an index can take more definitions, and the original stays as it is. */
struct upmc_index {
	struct upmc_definition *first;
	struct upmc_definition *chains[UPMC_INDEX_CHAINS];
};

/* Puts the @nr @items before all that @index has. */
void upmc_index_prepend(struct upmc_index *index, struct upmc_definition *items, size_t nr);

/*
 * Gives a chain that has, in order and among others, all definitions of the group of @name. That
 * is a name of @length bytes.
 */
struct upmc_definition *upmc_index_chain(const struct upmc_index *index, const char *name,
					 size_t length);

/* Whether the name of @item is the @length bytes at @name. */
bool upmc_definition_is_named(const struct upmc_definition *item, const char *name, size_t length);

/* NOLINTBEGIN(bugprone-macro-parentheses): @item is the name that the loop declares. */
#define upmc_for_each_definition(item, index) \
	for (struct upmc_definition *item = (index)->first; item; item = item->next)

#define upmc_for_each_in_chain(item, index, name, length)                                \
	for (struct upmc_definition *item = upmc_index_chain(index, name, length); item; \
	     item = item->next_in_chain)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif /* UPMC_METRICS_INDEX_H */
