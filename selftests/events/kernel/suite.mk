# SPDX-License-Identifier: MIT OR GPL-2.0-only
# The tables are derived as a user would, and the oracle is what perf's own generator makes of them.
files += $(out)/oracle $(out)/tables/index
$(out)/drivers: LIBUPMC = $(LIBUPMC_STATIC)
$(out)/names: kmod/x86/constraints.c
$(out)/oracle: $(src)/oracle.py
	$(call step,GEN) $< "$$(tools/vm/fetch pmu-events)" \
		$$($(CC) -dumpmachine | sed 's/^aarch64.*/arm64/; s/^x86.*/x86/') $@
$(out)/tables/index: tools/packaging/event-tables
	$(call step,GEN) $< "$$(tools/vm/fetch pmu-events)" $(@D)
