# SPDX-License-Identifier: MIT OR GPL-2.0-only
$(out)/text: LIBUPMC = $(LIBUPMC_STATIC)
