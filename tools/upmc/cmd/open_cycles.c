// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* upmc open-cycles: switches the mode in which every process may read cycles, or shows it. */
#include <upmc.h>
#include <upmc/module.h>

#include "command.h"
#include "output.h"
#include "values.h"

static bool writable;

static int switch_mode(unsigned int mode)
{
	if (upmc_open_cycles_mode(mode))
		return fail("%s", upmc_errmsg());
	return 0;
}

/* @word is NULL if the mode is only to be shown. */
static int obey(const char *word)
{
	if (word && is_word(word, "on"))
		return switch_mode(UPMC_OPEN_CYCLES_ON |
				   (writable ? UPMC_OPEN_CYCLES_WRITABLE : 0));
	if (word && !is_word(word, "off"))
		return usage_error("expected on or off, not \"%s\"", word);
	if (writable)
		return usage_error("--writable goes with on");
	if (word)
		return switch_mode(0);
	return 0;
}

static int open_cycles(int nr_operands, char **operands)
{
	struct upmc_abi_info info = { .size = sizeof(info) };
	int status = obey(nr_operands ? operands[0] : NULL);

	if (status)
		return status;
	if (upmc_module_info(&info))
		return fail("%s", upmc_errmsg());

	output_line("%s", info.flags & UPMC_INFO_OPEN_CYCLES ? "on" : "off");
	output_members(json_pack("{sb sb sb}", "open_cycles", info.flags & UPMC_INFO_OPEN_CYCLES,
				 "supported", info.flags & UPMC_INFO_HAS_OPEN_CYCLES, "writable",
				 info.flags & UPMC_INFO_WRITABLE));
	return EXIT_SUCCESS;
}

COMMAND(open_cycles) = {
	.name = "open-cycles",
	.operands = "[on|off]",
	.max_operands = 1,
	.summary = "Let every process read the cycle counter, or show whether it may",
	.details =
		"This is for programs that themselves read Arm's PMCCNTR, Intel's three fixed\n"
		"counters, or RISC-V's cycle and instret. Switching needs CAP_SYS_ADMIN, and lasts\n"
		"until the module is unloaded. On AMD, use RDTSC or upmc_cycles_raw().",
	.options = {
		{ .name = "writable", .letter = 'w', .flag = &writable,
		  .help = "Arm: also let every process write the PMU; CPU sets are then refused" },
	},
	.run = open_cycles,
};
