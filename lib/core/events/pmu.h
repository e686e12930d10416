/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* What sysfs says about the core PMUs that perf drives. */
#ifndef UPMC_EVENTS_PMU_H
#define UPMC_EVENTS_PMU_H

#include <stdbool.h>

#include <upmc/events.h>

#define UPMC_SYSFS_PMUS "/sys/bus/event_source/devices"
#define UPMC_MAX_TERMS_BYTES 256
#define UPMC_MAX_CORE_PMUS 8

/* Returns the number of core PMUs. */
unsigned int upmc_pmu_list(struct upmc_pmu_info pmus[UPMC_MAX_CORE_PMUS]);

/* Whether each CPU, online or not, belongs to one of these PMUs. */
bool upmc_pmus_cover_all_cpus(const struct upmc_pmu_info *pmus, unsigned int nr);

/*
 * Returns the number of core PMUs. Unless that is 0, @pmu gets that of @cpu, or for -1 the
 * caller's.
 */
unsigned int upmc_pmu_of_cpu(struct upmc_pmu_info *pmu, int cpu);

/* Whether the calling thread may run only on the CPUs of @pmu. */
bool upmc_pmu_confines_thread(const struct upmc_pmu_info *pmu);

/* Returns false if no core PMU has that name. */
bool upmc_pmu_by_name(struct upmc_pmu_info *pmu, const char *name);

/* Whether perf multiplies the count of a listed event by a factor. */
bool upmc_pmu_scales(const struct upmc_pmu_info *pmu, const char *name);

/* Reads a listed event's terms. Those that perf would scale count as not listed. */
bool upmc_pmu_event(const struct upmc_pmu_info *pmu, const char *name,
		    char terms[UPMC_MAX_TERMS_BYTES]);

/* Reads which bits a term sets, such as "config:8-15". */
bool upmc_pmu_format(const struct upmc_pmu_info *pmu, const char *name,
		     char bits[UPMC_MAX_TERMS_BYTES]);

/* These visit all events with their terms, or all terms with their bits, in the order of names. */
typedef void upmc_pmu_visit_fn(const char *name, const char *text, void *arg);
void upmc_pmu_for_each_event(const struct upmc_pmu_info *pmu, upmc_pmu_visit_fn *visit, void *arg);
void upmc_pmu_for_each_format(const struct upmc_pmu_info *pmu, upmc_pmu_visit_fn *visit, void *arg);

/* True if the PMU is known not to have the raw event, which perf would count as zero. */
bool upmc_pmu_lacks(const struct upmc_pmu_info *pmu, uint64_t config);

/*
 * terms.c: gives the architecture's number for a generic or cache event, if the PMU has one for it.
 */
struct upmc_event;
bool upmc_event_number(const struct upmc_event *event, const struct upmc_pmu_info *pmu,
		       __u64 *number) __attribute__((nonnull));

/* Encodes terms such as "event=0xc2,umask=1". @pmu is NULL on a machine without a perf driver. */
struct upmc_perf_selector;
int upmc_terms_encode(struct upmc_perf_selector *selector, const struct upmc_pmu_info *pmu,
		      const char *terms);

#endif /* UPMC_EVENTS_PMU_H */
