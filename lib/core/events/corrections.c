// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * Corrections to libpfm4 4.13: the names whose encoding differs from that of the CPU's maker, which
 * selftests/events/kernel finds, and the names that it lacks although every Intel core has them.
 */
#include <string.h>

#include "base/locale.h"
#include "events/resolve.h"

static const struct correction {
	const char *tables; /* libpfm4's, each between spaces */
	const char *name;
	const char *terms; /* empty where the models of one table differ */
} corrections[] = {
#define CORES " snb snb_ep ivb ivb_ep hsw hsw_ep bdw bdw_ep skl skx clx icl icx spr "
	{ CORES, "cpu_clk_unhalted.thread", "r3c" },
	{ CORES, "cpu_clk_unhalted.ref_tsc", "r300" },
	{ " atom ", "bogus_br", "r1e4" },
	{ " atom ", "br_inst_retired.mispred", "rc5" },
	{ " atom ", "bus_lock_clocks.all_agents", "re063" },
	{ " atom ", "bus_request_outstanding.all_agents", "re060" },
	{ " atom ", "bus_trans_any.self", "r4070" },
	{ " atom ", "bus_trans_brd.all_agents", "re065" },
	{ " atom ", "bus_trans_burst.self", "r406e" },
	{ " atom ", "bus_trans_def.self", "r406d" },
	{ " atom ", "bus_trans_ifetch.all_agents", "re068" },
	{ " atom ", "bus_trans_inval.self", "r4069" },
	{ " atom ", "bus_trans_io.self", "r406c" },
	{ " atom ", "bus_trans_mem.self", "r406f" },
	{ " atom ", "bus_trans_p.all_agents", "re06b" },
	{ " atom ", "bus_trans_pwr.self", "r406a" },
	{ " atom ", "bus_trans_rfo.self", "r4066" },
	{ " atom ", "bus_trans_wb.self", "r4067" },
	{ " atom ", "cycles_div_busy", "r114" },
	{ " atom ", "hw_int_rcv", "rc8" },
	{ " atom ", "l1d_cache.ld", "ra140" },
	{ " atom ", "l1d_cache.st", "ra240" },
	{ " atom ", "prefetch.prefetchnta", "r8807" },
	{ " atom ", "prefetch.prefetcht0", "r8107" },
	{ " atom ", "prefetch.sw_l2", "r8607" },
	{ " atom ", "snoop_stall_drv.self", "r407e" },
	{ " atom ", "uops_retired.stalled_cycles", "r10c2" },
	{ " atom ", "uops_retired.stalls", "r10c2" },
	{ " bdw bdw_ep hsw hsw_ep ", "l2_rqsts.code_rd_hit", "rc424" },
	{ " bdw bdw_ep hsw hsw_ep ", "l2_rqsts.demand_data_rd_hit", "rc124" },
	{ " bdw bdw_ep hsw hsw_ep ", "l2_rqsts.l2_pf_hit", "rd024" },
	{ " bdw bdw_ep hsw hsw_ep ", "l2_rqsts.l2_pf_miss", "r3024" },
	{ " bdw bdw_ep hsw hsw_ep ", "l2_rqsts.rfo_hit", "rc224" },
	{ " bdw bdw_ep hsw hsw_ep ", "uops_retired.total_cycles", "r108001c2" },
	{ " clx skl skx ", "uops_retired.stall_cycles", "r18002c2" },
	{ " clx skl skx ", "uops_retired.total_cycles", "r108002c2" },
	{ " glm knl nhm nhm_ex slm tmt wsm wsm_dp ", "cpu_clk_unhalted.ref", "r300" },
	{ " icl icx ", "mem_load_misc_retired.uc", "r4d4" },
	{ " icl icx spr wsm wsm_dp ", "inst_retired.any", "rc0" },
	{ " ivb ivb_ep ", "move_elimination.int_eliminated", "r158" },
	{ " ivb ivb_ep ", "move_elimination.int_not_eliminated", "r458" },
	{ " ivb_ep ", "mem_load_uops_llc_miss_retired.local_dram", "r3d3" },
	{ " knl ", "page_walks.d_side_walks", "r40105" },
	{ " knl ", "page_walks.i_side_walks", "r40205" },
	{ " knl ", "page_walks.walks", "r40305" },
	{ " nhm nhm_ex ", "macro_insts.fusions_decoded", "r1a6" },
	{ " nhm nhm_ex wsm wsm_dp ", "br_inst_retired.all_branches", "r4c4" },
	{ " snb snb_ep ", "br_inst_retired.all_branches", "rc4" },
	{ " snb snb_ep ", "br_misp_retired.all_branches", "rc5" },
	{ " spr ", "arith.idiv_active", "r10008b0" },
	{ " spr ", "arith.int_divider_active", "r10008b0" },
	{ " spr ", "exe.amx_busy", "r2b7" },
	{ " spr ", "int_misc.unknown_branch_cycles", "r40ad,frontend=7" },
	{ " spr ", "mem_trans_retired.store_sample", "r2cd" },
	{ " spr ", "uops_retired.ms", "r4c2,frontend=8" },
	{ " wsm wsm_dp ", "br_misp_retired.all_branches", "r4c5" },
	{ " wsm wsm_dp ", "inst_retired.any_p", "rc0" },
	{ " wsm_dp ", "mem_uncore_retired.remote_dram", "r200f" },
	{ " wsm_dp ", "uops_executed.core_stall_count", "" },
	{ " wsm_dp ", "uops_executed.core_stall_count_no_port5", "" },
};

static bool applies_to(const struct correction *correction, const char *table)
{
	for (const char *at = strstr(correction->tables, table); at; at = strstr(at + 1, table))
		if (at[-1] == ' ' && at[strlen(table)] == ' ')
			return true;
	return false;
}

const char *upmc_pfm_correction(const char *table, const char *name)
{
	if (!table)
		return NULL;
	for (size_t i = 0; i < ARRAY_SIZE(corrections); i++)
		if (applies_to(&corrections[i], table) && upmc_same_name(corrections[i].name, name))
			return corrections[i].terms;
	return NULL;
}
