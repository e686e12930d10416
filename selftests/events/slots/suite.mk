# SPDX-License-Identifier: MIT OR GPL-2.0-only
$(out)/leader: LIBUPMC = $(LIBUPMC_STATIC) -Wl,--wrap=syscall,--wrap=upmc_pmu_lacks
