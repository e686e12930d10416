# SPDX-License-Identifier: MIT OR GPL-2.0-only
$(out)/mediated: LIBUPMC = $(LIBUPMC_STATIC) -Wl,--wrap=syscall
