# SPDX-License-Identifier: MIT OR GPL-2.0-only
$(out)/overhead $(out)/leak: LIBUPMC = $(LIBUPMC_STATIC)
