# SPDX-License-Identifier: MIT OR GPL-2.0-only
$(out)/governors: LIBUPMC = $(LIBUPMC_STATIC)
