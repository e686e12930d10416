// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* upmc open-cycles: switches the mode in which every process may read PMCCNTR, or shows it. */
#include <upmc.h>
#include <upmc/module.h>

#include "command.h"
#include "output.h"
#include "values.h"

static int open_cycles(int nr_operands, char **operands)
{
	struct upmc_abi_info info = { .size = sizeof(info) };
	bool on = nr_operands && is_word(operands[0], "on");

	if (nr_operands && !on && !is_word(operands[0], "off"))
		return usage_error("expected on or off, not \"%s\"", operands[0]);
	if ((nr_operands && upmc_open_cycles(on)) || upmc_module_info(&info))
		return fail("%s", upmc_errmsg());

	on = info.flags & UPMC_INFO_OPEN_CYCLES;
	if (output_format == OUTPUT_JSON)
		print_json(json_pack("{sb sb}", "open_cycles", on, "supported",
				     !!(info.flags & UPMC_INFO_HAS_OPEN_CYCLES)));
	else
		puts(on ? "on" : "off");
	return EXIT_SUCCESS;
}

COMMAND(open_cycles) = {
	.name = "open-cycles",
	.operands = "[on|off]",
	.max_operands = 1,
	.summary = "Let every process read the Arm cycle counter, or show whether it may",
	.details =
		"This is for programs that read PMCCNTR themselves. Switching needs CAP_SYS_ADMIN,\n"
		"and lasts until the module is unloaded. On x86, use RDTSC or upmc_cycles_raw().",
	.run = open_cycles,
};
