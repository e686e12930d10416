# SPDX-License-Identifier: MIT OR GPL-2.0-only
$(out)/formulas: LIBUPMC = $(LIBUPMC_STATIC)
