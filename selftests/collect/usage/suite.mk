# SPDX-License-Identifier: MIT OR GPL-2.0-only
$(out)/values: tools/upmc/values.c tools/upmc/message.c tools/upmc/util.c
$(out)/values: LIBUPMC = $(LIBUPMC_STATIC)
