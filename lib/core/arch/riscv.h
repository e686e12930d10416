/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* 64-bit RISC-V. generic.h describes each definition. */
#ifndef UPMC_ARCH_RISCV_RULES_H
#define UPMC_ARCH_RISCV_RULES_H

#include <stdio.h>

#include "arch/riscv_perf.h"
#include "base/sysfs.h"

#define UPMC_ARCH_HAS_OPEN_CYCLES true
#define UPMC_ARCH_OPEN_CYCLES_BUSY \
	"a pinned perf event has put a mode filter on the cycle or instret counter; end it"
#define UPMC_ARCH_GUESSED_COUNTERS 0
#define UPMC_ARCH_NEEDS_PERF_DRIVER true
#define UPMC_ARCH_PERF_DISPLACES_SETS false
#define UPMC_ARCH_WATCHDOG_USES_PERF false
#define UPMC_ARCH_TICKS_RESEMBLE_CYCLES false
#define UPMC_ARCH_FIRMWARE_PICKS_COUNTERS true
#define UPMC_ARCH_FREE_RUNNING 0x5U /* cycle and instret */
#define UPMC_ARCH_ANY_THREAD 0
#define UPMC_ARCH_THRESHOLD_TERMS "threshold=%u"
#define UPMC_ARCH_MAX_THRESHOLD UINT32_MAX
#define UPMC_ARCH_COUNT_DOWN "addi %0, %0, -1\nbnez %0, 1b"

/* The vDSO reads this counter, so Linux never takes it from user mode. */
static inline bool upmc_arch_has_ticks(void)
{
	return true;
}

static inline uint64_t upmc_arch_ticks(void)
{
	uint64_t ticks;

	__asm__ __volatile__("fence iorw, iorw\nrdtime %0" : "=r"(ticks) : : "memory");
	return ticks;
}

/* The device tree has it as a big-endian word. */
static inline uint64_t upmc_arch_ticks_hz(void)
{
	FILE *file = fopen("/proc/device-tree/cpus/timebase-frequency", "re");
	uint32_t hz;

	if (!file)
		return 0;
	if (fread(&hz, sizeof(hz), 1, file) != 1)
		hz = 0;
	fclose(file);
	return __builtin_bswap32(hz);
}

#define RISCV_ANY_CPU (-1L)

/* Gives what /proc/cpuinfo says after @key for a CPU, for the caller to free; or NULL. */
static inline char *riscv_cpuinfo(long cpu, const char *key)
{
	FILE *file = fopen("/proc/cpuinfo", "re");
	char *line = NULL, *found = NULL;
	bool ours = false;
	size_t size;

	if (!file)
		return NULL;
	while (!found && getline(&line, &size, file) > 0) {
		const char *value = strchr(line, ':');

		if (!value)
			continue;
		line[strcspn(line, "\t:")] = '\0';
		value += 1 + strspn(value + 1, " ");
		if (!strcmp(line, "processor"))
			ours = cpu == RISCV_ANY_CPU || cpu == strtol(value, NULL, 10);
		else if (ours && !strcmp(line, key))
			found = strndup(value, strcspn(value, "\n"));
	}
	free(line);
	fclose(file);
	return found;
}

/* The line "isa" has the extensions that all harts have. */
static inline bool upmc_arch_claims_mode_filter(void)
{
	static _Atomic bool known, claimed;
	char *isa;

	if (known)
		return claimed;
	isa = riscv_cpuinfo(RISCV_ANY_CPU, "isa");
	if (!isa)
		return false;
	claimed = strstr(isa, "_sscofpmf");
	known = true;
	free(isa);
	return claimed;
}

static inline const char *upmc_arch_core_type(void)
{
	return NULL;
}

static inline bool upmc_arch_is_hybrid(void)
{
	return false;
}

/* Linux's driver takes all harts to have the same counters. */
static inline bool upmc_arch_models_differ(void)
{
	return false;
}

/* No register tells a program that it is in a guest, but the machine's name does. */
static inline bool upmc_arch_hypervisor(char *name, size_t size)
{
	if (!upmc_read_line(name, size, "/proc/device-tree/compatible"))
		return false;
	return strstr(name, "riscv-virtio") || strstr(name, "linux,dummy-virt");
}

static inline unsigned long riscv_machine_id(unsigned int cpu, const char *key)
{
	char *text = riscv_cpuinfo(cpu, key);
	unsigned long id = strtoul(text ?: "0", NULL, 16);

	free(text);
	return id;
}

/* This is perf's name with a prefix, since every name that starts with "0x" is an Arm core's. */
static inline void upmc_arch_cpu_id(char *id, size_t size, unsigned int cpu)
{
	snprintf(id, size, "riscv-0x%x-0x%lx-0x%lx", (uint32_t)riscv_machine_id(cpu, "mvendorid"),
		 riscv_machine_id(cpu, "marchid"), riscv_machine_id(cpu, "mimpid"));
}

static inline uint64_t upmc_arch_group_leader(uint64_t config)
{
	return 0;
}

#define RISCV_EVENT 0xffffffffffffULL
#define RISCV_FIRMWARE_EVENT (1ULL << 63)

/* Perf would drop the bits above an event's without a word. */
static inline int upmc_arch_check_selector(struct upmc_selector *selector)
{
	if (selector->config & RISCV_FIRMWARE_EVENT)
		return upmc_fail(
			-EOPNOTSUPP,
			"\"%s\" is an event of the firmware, not of the PMU; count it with perf stat",
			selector->name);
	if (selector->config & ~RISCV_EVENT)
		return upmc_fail_unknown_bits(selector, selector->config & ~RISCV_EVENT);
	return 0;
}

static inline const char *upmc_arch_term_format(const char *term)
{
	return strcmp(term, "event") ? NULL : "config:0-47";
}

/* The architecture defines no raw event. */
static inline bool upmc_arch_event_adds_up(const char *pmu, uint64_t config)
{
	return false;
}

static inline bool upmc_arch_is_common_event(const char *pmu, uint64_t config)
{
	return false;
}

static inline bool upmc_arch_perf_miscounts(const char *pmu, uint64_t config)
{
	return false;
}

static const char *const upmc_arch_listed_names[UPMC_NR_GENERIC] = {
	[UPMC_GENERIC_CYCLES] = "cpu-cycles",
	[UPMC_GENERIC_INSTRUCTIONS] = "instructions",
	[UPMC_GENERIC_CACHE_REFERENCES] = "cache-references",
	[UPMC_GENERIC_CACHE_MISSES] = "cache-misses",
	[UPMC_GENERIC_BRANCHES] = "branch-instructions",
	[UPMC_GENERIC_BRANCH_MISSES] = "branch-misses",
};

static const struct upmc_cache_equivalent upmc_arch_cache_equivalents[] = { { 0 } };

#endif /* UPMC_ARCH_RISCV_RULES_H */
