# SPDX-License-Identifier: MIT OR GPL-2.0-only
$(out)/formulas: LIBUPMC = $(LIBUPMC_STATIC)
$(out)/formulas: TEST_LDLIBS += -Wl,--wrap=upmc_cpu_id
