/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The CPU that the calling thread runs on, as far as the choice of a formula depends on it. */
#ifndef UPMC_METRICS_CPU_H
#define UPMC_METRICS_CPU_H

#include "events/table.h"
#include "metrics/index.h"

struct upmc_cpu {
	char id[UPMC_CPU_ID_SIZE];
	char pmu[64]; /* its own, on a machine with several core types; else "" */
	bool types_share_pmu; /* so that an event cannot be bound to this CPU's type */
	uint8_t number; /* the same for all CPUs that agree in the above; 0 if numbers ran out */
};

void upmc_cpu_identify(struct upmc_cpu *cpu);

/*
 * A verdict says whether the heading of @item applies to @cpu, or for a "cpu" line whether its
 * pattern matches. Recalling returns false if none has been noted.
 */
bool upmc_verdict_recall(const struct upmc_cpu *cpu, const struct upmc_definition *item,
			 bool *verdict);
void upmc_verdict_note(const struct upmc_cpu *cpu, struct upmc_definition *item, bool verdict);

#endif /* UPMC_METRICS_CPU_H */
