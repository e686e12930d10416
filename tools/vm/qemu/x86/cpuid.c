// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* What CPUID says about the PMU. */
#include "qemu/osdep.h"
#include "cpu.h"
#include "guest.h"
#include "state.h"

#define INTEL_FEATURES_LEAF 7
#define INTEL_TSX_FORCE_ABORT BIT(13) /* these two in EDX of subleaf 0 */
#define INTEL_HYBRID BIT(15)
#define INTEL_HAS_EXTENSION BIT(8) /* in EAX of subleaf 1 */

#define INTEL_PERFMON_LEAF 0xa
#define INTEL_ARCHITECTURAL_EVENTS 7

#define INTEL_CORE_TYPE_LEAF 0x1a
#define INTEL_BIG_CORE 0x40000000
#define INTEL_SMALL_CORE 0x20000000

#define INTEL_EXTENSION_LEAF 0x23
#define INTEL_COUNTERS_SUBLEAF 1
#define INTEL_RELOAD_SUBLEAF 2
#define INTEL_RDPMC_USER_DISABLE BIT(2) /* in EBX of subleaf 0 */

#define AMD_FEATURES_LEAF 0x80000001

struct answer {
	uint32_t eax, ebx, ecx, edx;
};

bool pmu_has_perfmon_v2(const X86CPU *cpu)
{
	return cpu->env.cpuid_xlevel >= AMD_PERFMON_LEAF;
}

bool pmu_has_global_enable(const struct pmu *pmu)
{
	return !pmu->amd || pmu_has_perfmon_v2(pmu->cpu);
}

static bool has_extension(const X86CPU *cpu)
{
	return cpu->env.cpuid_level >= INTEL_EXTENSION_LEAF;
}

static void add_features(const X86CPU *cpu, uint32_t subleaf, struct answer *answer)
{
	if (subleaf == 0) {
		if (cpu->pmu_hybrid)
			answer->edx |= INTEL_HYBRID;
		if (cpu->pmu_tsx_force_abort)
			answer->edx |= INTEL_TSX_FORCE_ABORT;
		/* EAX is the last subleaf. */
		if (has_extension(cpu))
			answer->eax = MAX(answer->eax, 1);
	} else if (subleaf == 1 && has_extension(cpu)) {
		answer->eax |= INTEL_HAS_EXTENSION;
	}
}

static struct answer describe_perfmon(const X86CPU *cpu)
{
	struct answer answer = {
		.eax = INTEL_ARCHITECTURAL_EVENTS << 24 | COUNTER_WIDTH << 16 |
		       cpu->pmu_counters << 8 | cpu->pmu_version,
		.edx = COUNTER_WIDTH << 5 | cpu->pmu_fixed,
	};

	if (cpu->pmu_version >= 5)
		answer.ecx = BIT(cpu->pmu_fixed) - 1;
	return answer;
}

static struct answer describe_extension(const struct pmu *pmu, uint32_t subleaf)
{
	uint32_t general = pmu->present, fixed = pmu->present >> FIXED_BASE;
	const X86CPU *cpu = pmu->cpu;
	struct answer answer = {};

	if (subleaf == 0) {
		answer.eax = BIT(0) | BIT(INTEL_COUNTERS_SUBLEAF);
		if (cpu->pmu_reload)
			answer.eax |= BIT(INTEL_RELOAD_SUBLEAF);
		if (cpu->pmu_rdpmc_user_disable)
			answer.ebx = INTEL_RDPMC_USER_DISABLE;
	} else if (subleaf == INTEL_COUNTERS_SUBLEAF) {
		answer.eax = general;
		answer.ebx = fixed;
	} else if (subleaf == INTEL_RELOAD_SUBLEAF && cpu->pmu_reload) {
		/* No fixed counter can be reloaded, but every counter can cause a reload. */
		answer.eax = cpu->pmu_reload;
		answer.ecx = general;
		answer.edx = fixed;
	}
	return answer;
}

static void amend_intel(const struct pmu *pmu, uint32_t leaf, uint32_t subleaf,
			struct answer *answer)
{
	const X86CPU *cpu = pmu->cpu;

	switch (leaf) {
	case 1:
		answer->ecx |= CPUID_EXT_PDCM;
		break;
	case INTEL_FEATURES_LEAF:
		add_features(cpu, subleaf, answer);
		break;
	case INTEL_PERFMON_LEAF:
		*answer = describe_perfmon(cpu);
		break;
	case INTEL_CORE_TYPE_LEAF:
		if (pmu->big_core)
			answer->eax = INTEL_BIG_CORE;
		else if (cpu->pmu_hybrid)
			answer->eax = INTEL_SMALL_CORE;
		break;
	case INTEL_EXTENSION_LEAF:
		if (has_extension(cpu))
			*answer = describe_extension(pmu, subleaf);
		break;
	}
}

static void amend_amd(const struct pmu *pmu, uint32_t leaf, struct answer *answer)
{
	if (leaf == AMD_FEATURES_LEAF) {
		answer->ecx |= CPUID_EXT3_PERFCORE;
	} else if (leaf == AMD_PERFMON_LEAF && pmu_has_perfmon_v2(pmu->cpu)) {
		answer->eax = 1;
		answer->ebx = AMD_GENERAL;
	}
}

/* Amends QEMU's answer, from which software emulation has removed every PMU feature. */
void pmu_cpuid(CPUX86State *env, uint32_t leaf, uint32_t *eax, uint32_t *ebx, uint32_t *ecx,
	       uint32_t *edx)
{
	struct answer answer = { *eax, *ebx, *ecx, *edx };
	struct pmu *pmu = pmu_of(env);

	if (!pmu)
		return;

	if (leaf == PMU_MODEL_LEAF) {
		answer.eax = pmu->msr_reads;
		answer.ebx = pmu->msr_writes;
		answer.ecx = PMU_MODEL_SIGNATURE;
	} else if (pmu->amd) {
		amend_amd(pmu, leaf, &answer);
	} else {
		amend_intel(pmu, leaf, env->regs[R_ECX], &answer);
	}

	*eax = answer.eax;
	*ebx = answer.ebx;
	*ecx = answer.ecx;
	*edx = answer.edx;
}
