# SPDX-License-Identifier: MIT OR GPL-2.0-only
$(out)/modes: LIBUPMC = $(LIBUPMC_COMPAT)
files += $(out)/examples/sort $(out)/examples/regions
