/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* How the rows of comparisons and of functions are laid out. */
#ifndef UPMC_TOOL_GATE_TABLES_H
#define UPMC_TOOL_GATE_TABLES_H

#include "gate/rows.h"

bool has_interval(const json_t *row);

/* For people. A brief table has the difference too, but intervals and runs only if some row is not exact. */
void output_comparisons(const struct suite *suite, json_t *rows, bool brief);
void output_functions(const struct suite *suite, json_t *rows);

/* Two commands with different words make one row, which has no room for both. */
void name_old_command(const struct suite *suite);

/* Rows of both kinds, for programs. */
void output_gate_records(json_t *rows);

#endif /* UPMC_TOOL_GATE_TABLES_H */
