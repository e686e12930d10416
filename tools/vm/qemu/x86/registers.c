// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * The PMU as software sees it: CPUID, the MSRs and RDPMC. The CPU's vendor picks the flavour.
 *
 * Intel: architectural perfmon of version "pmu-version" (2 or later; 4 by default), with
 * "pmu-counters" general counters (4 by default, and at most 8), and with
 * full-width writes unless "pmu-full-width=off". "pmu-tsx-force-abort=on" advertises that erratum's
 * workaround. "pmu-hybrid=on" makes the even CPUs big cores, with more counters than CPUID admits
 * to, as on Alder Lake.
 * AMD: the core counter extension, and PerfMonV2 if "xlevel" reaches its CPUID leaf.
 * Both: "pmu-frozen" is a mask of general counters that never count.
 */
#include "qemu/osdep.h"
#include "cpu.h"
#include "guest.h"
#include "state.h"

#define INTEL_PMC0 0xc1
#define INTEL_SELECT0 0x186
#define INTEL_FIXED0 0x309
#define INTEL_CAPABILITIES 0x345
#define INTEL_FIXED_CTRL 0x38d
#define INTEL_GLOBAL_STATUS 0x38e
#define INTEL_GLOBAL_CTRL 0x38f
#define INTEL_GLOBAL_CLEAR 0x390
#define INTEL_WIDE_PMC0 0x4c1
#define INTEL_V6_PMC0 0x1900
#define INTEL_V6_SELECT0 0x1901
#define INTEL_V6_FIXED0 0x1980
#define INTEL_FULL_WIDTH BIT_ULL(13)
#define INTEL_METRICS BIT_ULL(48)
#define INTEL_STATUS_FLAGS MAKE_64BIT_MASK(55, 9)
#define INTEL_SELECT_BITS 0xffffffffULL
#define INTEL_RDPMC_FIXED BIT(30)
#define INTEL_TSX_FORCE_ABORT BIT(13) /* these two in EDX of leaf 7 */
#define INTEL_HYBRID BIT(15)
#define INTEL_CORE_TYPE_LEAF 0x1a
#define INTEL_BIG_CORE 0x40000000
#define INTEL_SMALL_CORE 0x20000000

#define AMD_GLOBAL_STATUS 0xc0000300
#define AMD_GLOBAL_CTRL 0xc0000301
#define AMD_GLOBAL_CLEAR 0xc0000302
#define AMD_K7_SELECT0 0xc0010000
#define AMD_K7_PMC0 0xc0010004
#define AMD_K7_GENERAL 4
#define AMD_SELECT0 0xc0010200
#define AMD_PMC0 0xc0010201
#define AMD_SELECT_BITS 0x30fffd7ffffULL
#define AMD_PERFMON_LEAF 0x80000022

enum kind {
	ABSENT, /* an MSR of the PMU that this flavour lacks */
	COUNT,
	NARROW_COUNT, /* a write sign-extends the low 32 bits */
	FIXED_COUNT,
	SELECT,
	FIXED_CTRL,
	GLOBAL_CTRL,
	GLOBAL_STATUS,
	GLOBAL_CLEAR,
	CAPABILITIES,
};

/* A run of @count MSRs of one kind, @stride apart. */
struct bank {
	uint32_t first;
	unsigned int count;
	unsigned int stride;
	enum kind kind;
	bool (*exists)(const X86CPU *cpu);
};

static bool has_full_width(const X86CPU *cpu)
{
	return cpu->pmu_full_width;
}

static bool has_perfmon_v6(const X86CPU *cpu)
{
	return cpu->pmu_version >= 6;
}

static bool has_perfmon_v2(const X86CPU *cpu)
{
	return cpu->env.cpuid_xlevel >= AMD_PERFMON_LEAF;
}

bool pmu_has_global_enable(const struct pmu *pmu)
{
	return !pmu->amd || has_perfmon_v2(pmu->cpu);
}

static const struct bank intel_banks[] = {
	{ INTEL_PMC0, MAX_GENERAL, 1, NARROW_COUNT },
	{ INTEL_WIDE_PMC0, MAX_GENERAL, 1, COUNT, has_full_width },
	{ INTEL_SELECT0, MAX_GENERAL, 1, SELECT },
	{ INTEL_FIXED0, MAX_FIXED, 1, FIXED_COUNT },
	{ INTEL_V6_PMC0, MAX_GENERAL, 4, COUNT, has_perfmon_v6 },
	{ INTEL_V6_SELECT0, MAX_GENERAL, 4, SELECT, has_perfmon_v6 },
	{ INTEL_V6_FIXED0, MAX_FIXED, 4, FIXED_COUNT, has_perfmon_v6 },
	{ INTEL_FIXED_CTRL, 1, 1, FIXED_CTRL },
	{ INTEL_GLOBAL_CTRL, 1, 1, GLOBAL_CTRL },
	{ INTEL_GLOBAL_STATUS, 1, 1, GLOBAL_STATUS },
	{ INTEL_GLOBAL_CLEAR, 1, 1, GLOBAL_CLEAR },
	{ INTEL_CAPABILITIES, 1, 1, CAPABILITIES },
	{},
};

static const struct bank amd_banks[] = {
	{ AMD_PMC0, AMD_GENERAL, 2, COUNT },
	{ AMD_SELECT0, AMD_GENERAL, 2, SELECT },
	{ AMD_K7_PMC0, AMD_K7_GENERAL, 1, COUNT },
	{ AMD_K7_SELECT0, AMD_K7_GENERAL, 1, SELECT },
	{ AMD_GLOBAL_CTRL, 1, 1, GLOBAL_CTRL, has_perfmon_v2 },
	{ AMD_GLOBAL_STATUS, 1, 1, GLOBAL_STATUS, has_perfmon_v2 },
	{ AMD_GLOBAL_CLEAR, 1, 1, GLOBAL_CLEAR, has_perfmon_v2 },
	{},
};

static bool decode(const struct pmu *pmu, uint32_t msr, enum kind *kind, unsigned int *index)
{
	const struct bank *bank;

	for (bank = pmu->amd ? amd_banks : intel_banks; bank->count; bank++) {
		uint32_t offset = msr - bank->first;

		if (offset % bank->stride || offset / bank->stride >= bank->count)
			continue;
		*index = offset / bank->stride + (bank->kind == FIXED_COUNT ? FIXED_BASE : 0);
		*kind = bank->kind;
		if (!(pmu->present & BIT_ULL(*index)) || (bank->exists && !bank->exists(pmu->cpu)))
			*kind = ABSENT;
		return true;
	}
	return false;
}

enum pmu_access pmu_rdmsr(CPUX86State *env, uint32_t msr, uint64_t *value)
{
	struct pmu *pmu = pmu_of(env);
	unsigned int index;
	enum kind kind;

	if (!pmu || !decode(pmu, msr, &kind, &index))
		return PMU_ACCESS_NOT_OURS;

	pmu->msr_reads++;
	pmu_update(pmu);

	switch (kind) {
	case ABSENT:
		return PMU_ACCESS_FAULT;
	case COUNT:
	case NARROW_COUNT:
	case FIXED_COUNT:
		*value = pmu->count[index];
		break;
	case SELECT:
		*value = pmu->select[index];
		break;
	case FIXED_CTRL:
		*value = pmu->fixed_ctrl;
		break;
	case GLOBAL_CTRL:
		*value = pmu->global_ctrl;
		break;
	case GLOBAL_STATUS:
		*value = pmu->global_status;
		break;
	case GLOBAL_CLEAR:
		*value = 0;
		break;
	case CAPABILITIES:
		*value = has_full_width(pmu->cpu) ? INTEL_FULL_WIDTH : 0;
		break;
	}
	return PMU_ACCESS_DONE;
}

static enum pmu_access store(uint64_t *reg, uint64_t value, uint64_t valid)
{
	if (value & ~valid)
		return PMU_ACCESS_FAULT;
	*reg = value;
	return PMU_ACCESS_DONE;
}

static enum pmu_access write_register(struct pmu *pmu, enum kind kind, unsigned int index,
				      uint64_t value)
{
	switch (kind) {
	case COUNT:
	case FIXED_COUNT:
		/* AMD ignores the bits above the counter; Intel reserves them. */
		return store(&pmu->count[index], pmu->amd ? value & COUNTER_MASK : value,
			     COUNTER_MASK);
	case NARROW_COUNT:
		return store(&pmu->count[index], (int32_t)value & COUNTER_MASK, COUNTER_MASK);
	case SELECT:
		return store(&pmu->select[index], value,
			     pmu->amd ? AMD_SELECT_BITS : INTEL_SELECT_BITS);
	case FIXED_CTRL:
		return store(&pmu->fixed_ctrl, value,
			     MAKE_64BIT_MASK(0, 4 * ctpop64(pmu->present >> FIXED_BASE)));
	case GLOBAL_CTRL:
		return store(&pmu->global_ctrl, value,
			     pmu->present | (pmu->big_core ? INTEL_METRICS : 0));
	case GLOBAL_CLEAR:
		if (!pmu->amd && (value & ~(pmu->present | INTEL_METRICS | INTEL_STATUS_FLAGS)))
			return PMU_ACCESS_FAULT;
		pmu->global_status &= ~value;
		return PMU_ACCESS_DONE;
	default:
		return PMU_ACCESS_FAULT;
	}
}

enum pmu_access pmu_wrmsr(CPUX86State *env, uint32_t msr, uint64_t value)
{
	struct pmu *pmu = pmu_of(env);
	enum pmu_access result;
	unsigned int index;
	enum kind kind;

	if (!pmu || !decode(pmu, msr, &kind, &index))
		return PMU_ACCESS_NOT_OURS;

	pmu->msr_writes++;
	pmu_update(pmu);
	result = write_register(pmu, kind, index, value);
	pmu_replan(pmu, 0);
	return result;
}

enum pmu_access pmu_rdpmc(CPUX86State *env, uint32_t index, uint64_t *value)
{
	struct pmu *pmu = pmu_of(env);
	uint32_t number = index & ~INTEL_RDPMC_FIXED;
	uint32_t counter = number + (index & INTEL_RDPMC_FIXED ? FIXED_BASE : 0);

	if (!pmu || number >= FIXED_BASE || !(pmu->present & BIT_ULL(counter)))
		return PMU_ACCESS_FAULT;

	pmu_update(pmu);
	*value = pmu->count[counter];
	return PMU_ACCESS_DONE;
}

/* Amends QEMU's answer, from which software emulation has removed every PMU feature. */
void pmu_cpuid(CPUX86State *env, uint32_t leaf, uint32_t *eax, uint32_t *ebx, uint32_t *ecx,
	       uint32_t *edx)
{
	struct pmu *pmu = pmu_of(env);

	if (!pmu)
		return;

	if (leaf == PMU_MODEL_LEAF) {
		*eax = pmu->msr_reads;
		*ebx = pmu->msr_writes;
		*ecx = PMU_MODEL_SIGNATURE;
	} else if (!pmu->amd && leaf == 1) {
		*ecx |= CPUID_EXT_PDCM;
	} else if (leaf == 7 && !(uint32_t)env->regs[R_ECX]) {
		*edx |= (pmu->cpu->pmu_hybrid ? INTEL_HYBRID : 0) |
			(pmu->cpu->pmu_tsx_force_abort ? INTEL_TSX_FORCE_ABORT : 0);
	} else if (pmu->cpu->pmu_hybrid && leaf == INTEL_CORE_TYPE_LEAF) {
		*eax = pmu->big_core ? INTEL_BIG_CORE : INTEL_SMALL_CORE;
	} else if (!pmu->amd && leaf == 0xa) {
		/* All seven architectural events exist. */
		*eax = 7 << 24 | COUNTER_WIDTH << 16 | pmu->cpu->pmu_counters << 8 |
		       pmu->cpu->pmu_version;
		*ebx = 0;
		*ecx = pmu->cpu->pmu_version >= 5 ? MAKE_64BIT_MASK(0, INTEL_FIXED) : 0;
		*edx = COUNTER_WIDTH << 5 | INTEL_FIXED;
	} else if (pmu->amd && leaf == 0x80000001) {
		*ecx |= CPUID_EXT3_PERFCORE;
	} else if (pmu->amd && leaf == AMD_PERFMON_LEAF && has_perfmon_v2(pmu->cpu)) {
		*eax = 1;
		*ebx = AMD_GENERAL;
	}
}
