// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The MSRs of the PMU, and RDPMC. */
#include "qemu/osdep.h"
#include "cpu.h"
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
#define INTEL_V6_RELOAD_CAUSES0 0x1902
#define INTEL_V6_RELOAD_VALUE0 0x1903
#define INTEL_V6_FIXED0 0x1980
#define INTEL_V6_FIXED_RELOAD_CAUSES0 0x1982
#define INTEL_V6_FIXED_RELOAD_VALUE0 0x1983
#define INTEL_FULL_WIDTH BIT_ULL(13)
#define INTEL_METRICS BIT_ULL(48)
#define INTEL_STATUS_FLAGS MAKE_64BIT_MASK(55, 9)
#define INTEL_SELECT_BITS 0xffffffffULL
#define INTEL_RDPMC_FIXED BIT(30)

#define AMD_GLOBAL_STATUS 0xc0000300
#define AMD_GLOBAL_CTRL 0xc0000301
#define AMD_GLOBAL_CLEAR 0xc0000302
#define AMD_K7_SELECT0 0xc0010000
#define AMD_K7_PMC0 0xc0010004
#define AMD_K7_GENERAL 4
#define AMD_SELECT0 0xc0010200
#define AMD_PMC0 0xc0010201
#define AMD_SELECT_BITS 0x30fffd7ffffULL

enum kind {
	ABSENT, /* an MSR of the PMU that this flavour lacks */
	COUNT,
	NARROW_COUNT, /* a write sign-extends the low 32 bits */
	FIXED_COUNT,
	SELECT,
	RELOAD_CAUSES,
	RELOAD_VALUE,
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

static const struct bank intel_banks[] = {
	{ INTEL_PMC0, MAX_GENERAL, 1, NARROW_COUNT },
	{ INTEL_WIDE_PMC0, MAX_GENERAL, 1, COUNT, has_full_width },
	{ INTEL_SELECT0, MAX_GENERAL, 1, SELECT },
	{ INTEL_FIXED0, MAX_FIXED, 1, FIXED_COUNT },
	{ INTEL_V6_PMC0, MAX_GENERAL, 4, COUNT, has_perfmon_v6 },
	{ INTEL_V6_SELECT0, MAX_GENERAL, 4, SELECT, has_perfmon_v6 },
	{ INTEL_V6_RELOAD_CAUSES0, MAX_GENERAL, 4, RELOAD_CAUSES },
	{ INTEL_V6_RELOAD_VALUE0, MAX_GENERAL, 4, RELOAD_VALUE },
	{ INTEL_V6_FIXED0, MAX_FIXED, 4, FIXED_COUNT, has_perfmon_v6 },
	{ INTEL_V6_FIXED_RELOAD_CAUSES0, MAX_FIXED, 4, ABSENT },
	{ INTEL_V6_FIXED_RELOAD_VALUE0, MAX_FIXED, 4, ABSENT },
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
	{ AMD_GLOBAL_CTRL, 1, 1, GLOBAL_CTRL, pmu_has_perfmon_v2 },
	{ AMD_GLOBAL_STATUS, 1, 1, GLOBAL_STATUS, pmu_has_perfmon_v2 },
	{ AMD_GLOBAL_CLEAR, 1, 1, GLOBAL_CLEAR, pmu_has_perfmon_v2 },
	{},
};

static bool exists(const struct pmu *pmu, const struct bank *bank, unsigned int index)
{
	if (!(pmu->present & BIT_ULL(index)))
		return false;
	if (bank->kind == RELOAD_CAUSES || bank->kind == RELOAD_VALUE)
		return pmu->cpu->pmu_reload & BIT(index);
	return !bank->exists || bank->exists(pmu->cpu);
}

static bool decode(const struct pmu *pmu, uint32_t msr, enum kind *kind, unsigned int *index)
{
	const struct bank *bank;

	for (bank = pmu->amd ? amd_banks : intel_banks; bank->count; bank++) {
		uint32_t offset = msr - bank->first;

		if (offset % bank->stride || offset / bank->stride >= bank->count)
			continue;
		*index = offset / bank->stride + (bank->kind == FIXED_COUNT ? FIXED_BASE : 0);
		*kind = bank->kind;
		if (!exists(pmu, bank, *index))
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
	case RELOAD_CAUSES:
		*value = pmu->reload_causes[index];
		break;
	case RELOAD_VALUE:
		*value = pmu->reload_value[index];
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

static uint64_t select_bits(const struct pmu *pmu)
{
	if (pmu->amd)
		return AMD_SELECT_BITS;
	if (pmu->cpu->pmu_rdpmc_user_disable)
		return INTEL_SELECT_BITS | SELECT_RDPMC_USER_DISABLE;
	return INTEL_SELECT_BITS;
}

static uint64_t fixed_ctrl_bits(const struct pmu *pmu)
{
	uint64_t each = FIXED_OS | FIXED_USR | FIXED_ANY_THREAD | FIXED_INT;
	uint64_t bits = 0;
	int i;

	if (pmu->cpu->pmu_rdpmc_user_disable)
		each |= FIXED_RDPMC_USER_DISABLE;
	for (i = 0; i < ctpop64(pmu->present >> FIXED_BASE); i++)
		bits |= each << FIXED_STRIDE * i;
	return bits;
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
		return store(&pmu->select[index], value, select_bits(pmu));
	case RELOAD_CAUSES:
		return store(&pmu->reload_causes[index], value, pmu->present);
	case RELOAD_VALUE:
		return store(&pmu->reload_value[index], value, UINT32_MAX);
	case FIXED_CTRL:
		return store(&pmu->fixed_ctrl, value, fixed_ctrl_bits(pmu));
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
	if ((env->hflags & HF_CPL_MASK) && (pmu_selector(pmu, counter) & SELECT_RDPMC_USER_DISABLE))
		*value = 0;
	else
		*value = pmu->count[counter];
	return PMU_ACCESS_DONE;
}
