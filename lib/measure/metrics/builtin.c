// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include "metrics/builtin.h"

__asm__(".pushsection .rodata\n"
	".globl upmc_builtin_metrics\n"
	".hidden upmc_builtin_metrics\n"
	"upmc_builtin_metrics: .incbin \"lib/measure/metrics/builtin.txt\"\n"
	".byte 0\n"
	".popsection");
