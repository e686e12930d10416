// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The names of PAPI's presets, by their codes. lib/measure/metrics/builtin.txt says what each counts. */
#include "base/locale.h"
#include "base/macros.h"
#include "papi/presets.h"

#define PRESET(name, description) [(name)&PAPI_PRESET_AND_MASK] = { #name, description }

static const struct papi_preset presets[] = {
	PRESET(PAPI_BRU_IDL, "Idle cycles of the branch units"),
	PRESET(PAPI_BR_CN, "Conditional branches"),
	PRESET(PAPI_BR_INS, "Branches"),
	PRESET(PAPI_BR_MSP, "Mispredicted branches"),
	PRESET(PAPI_BR_NTK, "Branches not taken"),
	PRESET(PAPI_BR_PRC, "Rightly predicted branches"),
	PRESET(PAPI_BR_TKN, "Branches taken"),
	PRESET(PAPI_BR_UCN, "Unconditional branches"),
	PRESET(PAPI_BTAC_M, "Misses of the branch target cache"),
	PRESET(PAPI_CA_CLN, "Requests to own a clean line"),
	PRESET(PAPI_CA_INV, "Requests to invalidate a line"),
	PRESET(PAPI_CA_ITV, "Requests that another cache answers"),
	PRESET(PAPI_CA_SHR, "Requests to own a shared line"),
	PRESET(PAPI_CA_SNP, "Snoop requests"),
	PRESET(PAPI_CSR_FAL, "Conditional stores that fail"),
	PRESET(PAPI_CSR_SUC, "Conditional stores that succeed"),
	PRESET(PAPI_CSR_TOT, "Conditional stores"),
	PRESET(PAPI_DP_OPS, "Operations in double precision"),
	PRESET(PAPI_FAD_INS, "Floating-point additions"),
	PRESET(PAPI_FDV_INS, "Floating-point divisions"),
	PRESET(PAPI_FMA_INS, "Fused multiply-adds"),
	PRESET(PAPI_FML_INS, "Floating-point multiplications"),
	PRESET(PAPI_FNV_INS, "Reciprocals"),
	PRESET(PAPI_FPU_IDL, "Idle cycles of the floating-point units"),
	PRESET(PAPI_FP_INS, "Instructions on floating-point numbers"),
	PRESET(PAPI_FP_OPS, "Operations on floating-point numbers"),
	PRESET(PAPI_FP_STAL, "Stalled cycles of the floating-point units"),
	PRESET(PAPI_FSQ_INS, "Square roots"),
	PRESET(PAPI_FUL_CCY, "Cycles that retire at the full width"),
	PRESET(PAPI_FUL_ICY, "Cycles that issue at the full width"),
	PRESET(PAPI_FXU_IDL, "Idle cycles of the integer units"),
	PRESET(PAPI_HW_INT, "Interrupts"),
	PRESET(PAPI_INT_INS, "Instructions on integers"),
	PRESET(PAPI_L1_DCA, "Data accesses in L1"),
	PRESET(PAPI_L1_DCH, "Data hits in L1"),
	PRESET(PAPI_L1_DCM, "Data misses in L1"),
	PRESET(PAPI_L1_DCR, "Data reads in L1"),
	PRESET(PAPI_L1_DCW, "Data writes in L1"),
	PRESET(PAPI_L1_ICA, "Instruction accesses in L1"),
	PRESET(PAPI_L1_ICH, "Instruction hits in L1"),
	PRESET(PAPI_L1_ICM, "Instruction misses in L1"),
	PRESET(PAPI_L1_ICR, "Instruction reads in L1"),
	PRESET(PAPI_L1_ICW, "Instruction writes in L1"),
	PRESET(PAPI_L1_LDM, "Loads that miss L1"),
	PRESET(PAPI_L1_STM, "Stores that miss L1"),
	PRESET(PAPI_L1_TCA, "All accesses in L1"),
	PRESET(PAPI_L1_TCH, "All hits in L1"),
	PRESET(PAPI_L1_TCM, "All misses in L1"),
	PRESET(PAPI_L1_TCR, "All reads in L1"),
	PRESET(PAPI_L1_TCW, "All writes in L1"),
	PRESET(PAPI_L2_DCA, "Data accesses in L2"),
	PRESET(PAPI_L2_DCH, "Data hits in L2"),
	PRESET(PAPI_L2_DCM, "Data misses in L2"),
	PRESET(PAPI_L2_DCR, "Data reads in L2"),
	PRESET(PAPI_L2_DCW, "Data writes in L2"),
	PRESET(PAPI_L2_ICA, "Instruction accesses in L2"),
	PRESET(PAPI_L2_ICH, "Instruction hits in L2"),
	PRESET(PAPI_L2_ICM, "Instruction misses in L2"),
	PRESET(PAPI_L2_ICR, "Instruction reads in L2"),
	PRESET(PAPI_L2_ICW, "Instruction writes in L2"),
	PRESET(PAPI_L2_LDM, "Loads that miss L2"),
	PRESET(PAPI_L2_STM, "Stores that miss L2"),
	PRESET(PAPI_L2_TCA, "All accesses in L2"),
	PRESET(PAPI_L2_TCH, "All hits in L2"),
	PRESET(PAPI_L2_TCM, "All misses in L2"),
	PRESET(PAPI_L2_TCR, "All reads in L2"),
	PRESET(PAPI_L2_TCW, "All writes in L2"),
	PRESET(PAPI_L3_DCA, "Data accesses in L3"),
	PRESET(PAPI_L3_DCH, "Data hits in L3"),
	PRESET(PAPI_L3_DCM, "Data misses in L3"),
	PRESET(PAPI_L3_DCR, "Data reads in L3"),
	PRESET(PAPI_L3_DCW, "Data writes in L3"),
	PRESET(PAPI_L3_ICA, "Instruction accesses in L3"),
	PRESET(PAPI_L3_ICH, "Instruction hits in L3"),
	PRESET(PAPI_L3_ICM, "Instruction misses in L3"),
	PRESET(PAPI_L3_ICR, "Instruction reads in L3"),
	PRESET(PAPI_L3_ICW, "Instruction writes in L3"),
	PRESET(PAPI_L3_LDM, "Loads that miss L3"),
	PRESET(PAPI_L3_STM, "Stores that miss L3"),
	PRESET(PAPI_L3_TCA, "All accesses in L3"),
	PRESET(PAPI_L3_TCH, "All hits in L3"),
	PRESET(PAPI_L3_TCM, "All misses in L3"),
	PRESET(PAPI_L3_TCR, "All reads in L3"),
	PRESET(PAPI_L3_TCW, "All writes in L3"),
	PRESET(PAPI_LD_INS, "Loads"),
	PRESET(PAPI_LST_INS, "Loads and stores"),
	PRESET(PAPI_LSU_IDL, "Idle cycles of the load and store units"),
	PRESET(PAPI_MEM_RCY, "Cycles stalled on reads"),
	PRESET(PAPI_MEM_SCY, "Cycles stalled on memory"),
	PRESET(PAPI_MEM_WCY, "Cycles stalled on writes"),
	PRESET(PAPI_PRF_DM, "Data prefetches that miss"),
	PRESET(PAPI_REF_CYC, "Cycles of the reference clock"),
	PRESET(PAPI_RES_STL, "Cycles stalled for want of a resource"),
	PRESET(PAPI_SP_OPS, "Operations in single precision"),
	PRESET(PAPI_SR_INS, "Stores"),
	PRESET(PAPI_STL_CCY, "Cycles that retire nothing"),
	PRESET(PAPI_STL_ICY, "Cycles that issue nothing"),
	PRESET(PAPI_SYC_INS, "Barriers"),
	PRESET(PAPI_TLB_DM, "Misses of the data TLB"),
	PRESET(PAPI_TLB_IM, "Misses of the instruction TLB"),
	PRESET(PAPI_TLB_SD, "TLB shootdowns"),
	PRESET(PAPI_TLB_TL, "Misses of any TLB"),
	PRESET(PAPI_TOT_CYC, "Cycles"),
	PRESET(PAPI_TOT_IIS, "Issued instructions"),
	PRESET(PAPI_TOT_INS, "Retired instructions"),
	PRESET(PAPI_VEC_DP, "Vector instructions in double precision"),
	PRESET(PAPI_VEC_INS, "Instructions on vectors"),
	PRESET(PAPI_VEC_SP, "Vector instructions in single precision"),
};

const struct papi_preset *upmc_papi_preset(int code)
{
	size_t index = code & PAPI_PRESET_AND_MASK;

	if (code >= 0 || index >= ARRAY_SIZE(presets))
		return NULL;
	return &presets[index];
}

int upmc_papi_preset_code(const char *name)
{
	const size_t prefix = strlen("PAPI_");

	if (!upmc_same_start(name, "PAPI_", prefix))
		return 0;
	/* One letter, in either case, rules out most names at a tenth of a comparison's cost. */
	for (size_t i = 0; i < ARRAY_SIZE(presets); i++)
		if (presets[i].name[prefix] == (name[prefix] & ~0x20) &&
		    upmc_same_name(presets[i].name, name))
			return PAPI_PRESET_MASK | (int)i;
	return 0;
}
