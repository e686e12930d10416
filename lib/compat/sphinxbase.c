// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* SphinxBase's counters and timers. Their state is in the caller's structures. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <sphinxbase/profile.h>
#include <upmc/result.h>
#include <upmc/timer.h>

pctr_t *pctr_new(const char *name)
{
	pctr_t *ctr = calloc(1, sizeof(*ctr));

	if (!ctr || !name)
		return ctr;
	ctr->name = strdup(name);
	if (!ctr->name) {
		free(ctr);
		return NULL;
	}
	return ctr;
}

void pctr_reset(pctr_t *ctr)
{
	ctr->count = 0;
}

void pctr_increment(pctr_t *ctr, int inc)
{
	/* Unsigned, so that overflow wraps. */
	ctr->count = (int32)((unsigned int)ctr->count + (unsigned int)inc);
}

void pctr_print(FILE *fp, const pctr_t *ctr)
{
	fprintf(fp, "CTR:[%d %s]", ctr->count, ctr->name ?: "");
}

void pctr_free(pctr_t *ctr)
{
	if (ctr)
		free(ctr->name);
	free(ctr);
}

void ptmr_init(ptmr_t *tmr)
{
	ptmr_reset(tmr);
	tmr->t_tot_cpu = 0;
	tmr->t_tot_elapsed = 0;
}

void ptmr_start(ptmr_t *tmr)
{
	struct upmc_times now;

	upmc_times_now(&now);
	tmr->start_cpu = (float64)now.cpu_ns / 1e9;
	tmr->start_elapsed = (float64)now.elapsed_ns / 1e9;
}

void ptmr_stop(ptmr_t *tmr)
{
	float64 cpu, elapsed;
	ptmr_t now;

	ptmr_start(&now);
	cpu = now.start_cpu - tmr->start_cpu;
	elapsed = now.start_elapsed - tmr->start_elapsed;
	tmr->t_cpu += cpu;
	tmr->t_elapsed += elapsed;
	tmr->t_tot_cpu += cpu;
	tmr->t_tot_elapsed += elapsed;
}

void ptmr_reset(ptmr_t *tmr)
{
	tmr->t_cpu = 0;
	tmr->t_elapsed = 0;
}

void ptmr_reset_all(ptmr_t *tmr)
{
	for (; tmr->name; tmr++)
		ptmr_reset(tmr);
}

void ptmr_print_all(FILE *fp, const ptmr_t *tmr, float64 norm)
{
	if (norm == 0)
		return;
	for (; tmr->name; tmr++)
		fprintf(fp, "  %6.2fx %s", tmr->t_cpu / norm, tmr->name);
}

int32 host_pclk(int32 dummy)
{
	return (int32)lround(upmc_effective_mhz(NULL));
}

int32 host_endian(void)
{
	return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__;
}
