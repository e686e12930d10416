/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* A list of texts that has each of them once. */
#ifndef UPMC_TOOL_GATE_LINES_H
#define UPMC_TOOL_GATE_LINES_H

#include <stddef.h>

struct lines {
	char **items;
	size_t nr;
};

/* Takes @text. */
void lines_add(struct lines *lines, char *text);
void lines_free(struct lines *lines);

#endif /* UPMC_TOOL_GATE_LINES_H */
