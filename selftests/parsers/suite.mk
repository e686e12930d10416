# SPDX-License-Identifier: MIT OR GPL-2.0-only
$(out)/helpers/%: TEST_LDLIBS += -fsanitize=fuzzer
