# SPDX-License-Identifier: MIT OR GPL-2.0-only
$(out)/helpers/%: TEST_LDLIBS += -fsanitize=fuzzer
$(out)/helpers/formula $(out)/helpers/event_table: LIBUPMC = $(LIBUPMC_STATIC)
