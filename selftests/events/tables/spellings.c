// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Vendor spellings against selectors worked out from the vendors' manuals. */
#include <kselftest_harness.h>

#include <upmc/events.h>

#include "workload.h"

struct spelling {
	const char *name;
	uint64_t config;
	uint32_t counters;
	const char *perf_only; /* part of the reason */
	int err;
	const char *message; /* part of it */
};

static const struct spelling intel[] = {
	{ "MEM_LOAD_RETIRED:L1_MISS", .config = 0x08d1, .counters = 0xf },
	{ "mem_load_retired.l1_miss:u", .config = 0x08d1, .counters = 0xf },
	{ "skl::Mem_Load_Retired:k:L1_miss", .config = 0x08d1, .counters = 0xf },
	{ "MEM_LOAD_RETIRED:0x8", .config = 0x08d1, .counters = 0xf },
	{ "cpu/event=0xd1,umask=8/", .config = 0x08d1, .counters = 0xf },
	{ "r5308d1", .config = 0x08d1, .counters = 0xf },
	{ "FP_ARITH:SCALAR_DOUBLE:SCALAR_SINGLE", .config = 0x03c7, .counters = 0xf },
	{ "UOPS_ISSUED:ANY:c=2:i:e", .config = 0x0284010e, .counters = 0xf },
	{ "uops_issued.any:cmask=2:inv:edge=1", .config = 0x0284010e, .counters = 0xf },
	{ "cpu/event=0x0e,umask=1,cmask=2,inv,edge/", .config = 0x0284010e, .counters = 0xf },
	{ "inst_retired.any", .config = 0x00c0 },
	{ "cpu_clk_unhalted.thread", .config = 0x003c },
	{ "L1D", .config = 0x0151, .counters = 0xf },
	{ " L1D:u", .config = 0x0151, .counters = 0xf },
	{ "l1d", .err = EINVAL, .message = "different events to perf and to libpfm4" },
	/* These masks consist of perf's letters for modes. */
	{ "RESOURCE_STALLS:RS", .config = 0x04a2, .counters = 0xf },
	{ "resource_stalls:RS:uDW", .config = 0x04a2, .counters = 0xf },
	{ "{RESOURCE_STALLS:RS}:H", .config = 0x04a2, .counters = 0xf,
	  .perf_only = "virtual machines" },
	{ "UOPS_ISSUED:ANY:C=2:I:E", .config = 0x0284010e, .counters = 0xf },
	{ "uops_issued.any:c=2:e", .config = 0x0204010e, .counters = 0xf },
	{ "uops_issued.any:e", .err = EOPNOTSUPP, .message = "write :edge" },
	{ "instructions/cmask=1/", .config = 0x010000c0 },
	{ "branches/cmask=1/", .config = 0x010000c4 },
	{ "uops_issued.any/nonsense=1/", .err = ENOENT, .message = "nonsense" },
	{ "UOPS_RETIRED:STALL_CYCLES", .config = 0x018002c2, .counters = 0xf },
	{ "cpu/instructions,cmask=1/", .config = 0x010000c0 },
	{ "L1D_PEND_MISS:PENDING", .config = 0x0148, .counters = 0x4 },
	{ "r0148", .config = 0x0148, .counters = 0x4 },
	{ "CYCLE_ACTIVITY:STALLS_L1D_MISS", .config = 0x0c000ca3, .counters = 0x4 },
	{ "UNHALTED_REFERENCE_CYCLES", .config = 0x0300, .perf_only = "fixed counter" },
	{ "OFFCORE_RESPONSE_0:DMND_DATA_RD", .config = 0x01b7,
	  .perf_only = "outside the selector" },
	{ "r01b7", .config = 0x01b7, .perf_only = "outside the selector" },
	{ "UNHALTED_CORE_CYCLES:t", .config = 0x20003c, .perf_only = "AnyThread" },
	{ "MEM_LOAD_RETIRED", .err = EINVAL, .message = "lacks a unit mask" },
	{ "MEM_LOAD_RETIRED:L1_MIS", .err = ENOENT, .message = "MEM_LOAD_RETIRED:L1_MISS" },
	{ "mem_load_retird.l1_miss", .err = ENOENT, .message = "MEM_LOAD_RETIRED:L1_MISS" },
	{ "mem_load_retired.any", .err = ENOENT, .message = "no unit mask" },
	{ "UOPS_ISSUED:ANY:c=256", .err = EINVAL, .message = "value" },
	{ "BR_INST_RETIRED:NEAR_CALL:NOT_TAKEN", .err = EINVAL, .message = "combined" },
	{ "icl::UOPS_ISSUED:ANY", .err = EOPNOTSUPP, .message = "another CPU" },
	{ "r0200", .err = EOPNOTSUPP, .message = "count nothing" },
	{ "cpu/event=1,threshold=2/", .err = EOPNOTSUPP, .message = "cmask" },
	{ "RETIRED_UOPS", .err = ENOENT, .message = "on this CPU" },
	{ 0 }
};

static const struct spelling amd[] = {
	{ "RETIRED_INSTRUCTIONS", .config = 0xc0 },
	{ "retired_uops:c=3:i", .config = 0x038000c1 },
	{ "RETIRED_FUSED_INSTRUCTIONS", .config = 0x1000000d0 },
	{ "cpu/event=0x1d0/", .config = 0x1000000d0 },
	{ "RETIRED_SSE_AVX_FLOPS:ANY", .config = 0x0f03, .perf_only = "pair of counters" },
	{ "RETIRED_INSTRUCTIONS:g", .err = ENOENT, .message = "modifier \"g\"" },
	{ "r100000000c0", .err = EINVAL, .message = "0x10000000000" },
	{ "MEM_LOAD_RETIRED:L1_MISS", .err = ENOENT, .message = "on this CPU" },
	{ 0 }
};

static const struct spelling arm[] = {
	{ "L1D_CACHE_REFILL", .config = 0x03 },
	{ "l1d_cache_refill:u", .config = 0x03 },
	{ "arm_ac57::CPU_CYCLES", .config = 0x11 },
	{ "cpu/inst_retired/", .config = 0x08 },
	{ "armv8_pmuv3/event=0x4003/", .config = 0x4003 },
	{ "L1D_CACHE_REFIL", .err = ENOENT, .message = "\"L1D_CACHE_REFILL\"" },
	{ "cpu/inst_retird/", .err = ENOENT, .message = "\"inst_retired\"" },
	{ "INST_RETIRED:hv", .err = ENOENT, .message = "modifier \"hv\"" },
	{ "r1e", .err = EOPNOTSUPP, .message = "joins" },
	{ "r10008", .err = EINVAL, .message = "0x10000" },
	{ "cpu/event=8,threshold=2/", .err = EOPNOTSUPP, .message = "FEAT_PMUv3_TH" },
	{ 0 }
};

TEST(spellings_give_the_manuals_selectors)
{
	const char *table = upmc_catalog_table();
	const struct spelling *s;

	ASSERT_NE(NULL, table);
	for (s = strstr(table, "arm") ? arm : strstr(table, "amd") ? amd : intel; s->name; s++) {
		struct upmc_encoding got = { .size = sizeof(got) };
		int err = upmc_event_encode(s->name, &got);

		if (s->err) {
			EXPECT_ERROR(err, s->err, s->message);
			continue;
		}
		EXPECT_EQ(0, err) TH_LOG("%s", upmc_errmsg());
		EXPECT_EQ(s->config, got.config) TH_LOG("%s", s->name);
		EXPECT_EQ(s->counters, got.counters) TH_LOG("%s", s->name);
		EXPECT_TRUE(s->perf_only ? strstr(got.perf_only ?: "", s->perf_only) != NULL :
					   !got.perf_only)
		TH_LOG("%s: %s", s->name, got.perf_only ?: "for the module");
	}
}

TEST_HARNESS_MAIN
