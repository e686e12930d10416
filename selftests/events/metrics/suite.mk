# SPDX-License-Identifier: MIT OR GPL-2.0-only
$(out)/formulas $(out)/patterns: LIBUPMC = $(LIBUPMC_STATIC)
