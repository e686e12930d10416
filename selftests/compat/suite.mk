# SPDX-License-Identifier: MIT OR GPL-2.0-only
$(out)/%: LIBUPMC = $(LIBUPMC_COMPAT)
$(out)/helpers/client: TEST_CFLAGS += -fopenmp
