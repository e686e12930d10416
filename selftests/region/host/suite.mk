# SPDX-License-Identifier: MIT OR GPL-2.0-only
$(out)/loss: LIBUPMC = $(LIBUPMC_STATIC) -Wl,--wrap=upmc_read_slow,--wrap=upmc_reset
