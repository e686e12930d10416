# SPDX-License-Identifier: MIT OR GPL-2.0-only
files += $(out)/tables/index $(out)/oracle
$(out)/tables/index: tools/packaging/event-tables
	$(call step,GEN) $< "$$(tools/vm/fetch pmu-events)" $(@D)
$(out)/oracle: selftests/events/kernel/oracle.py
	$(call step,GEN) $< "$$(tools/vm/fetch pmu-events)" riscv $@
