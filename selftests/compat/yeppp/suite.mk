# SPDX-License-Identifier: MIT OR GPL-2.0-only
$(out)/%: LIBUPMC = $(LIBUPMC_COMPAT)
