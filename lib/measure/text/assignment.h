/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* KEY=VALUE, as people type it. */
#ifndef UPMC_TEXT_ASSIGNMENT_H
#define UPMC_TEXT_ASSIGNMENT_H

struct upmc_assignment {
	const char *key;
	const char *value; /* "" if the text has no equals sign */
};

/* Cuts @text in two at its first equals sign, and drops the spaces around both parts. */
struct upmc_assignment upmc_split_assignment(char *text);

#endif /* UPMC_TEXT_ASSIGNMENT_H */
