/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Which subject of OLD is which of NEW, where their programs or their words differ. */
#ifndef UPMC_TOOL_PAIRING_H
#define UPMC_TOOL_PAIRING_H

#include "results/subjects.h"

int by_kind_and_name(const struct subject *a, const struct subject *b);

/*
 * Makes one subject of two that share a name, if each side has just one of that name; and of two
 * commands, if each side has just one. Namesakes that remain get their programs in their names.
 */
void pair_subjects(struct subjects *all);

#endif /* UPMC_TOOL_PAIRING_H */
