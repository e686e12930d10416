# SPDX-License-Identifier: MIT OR GPL-2.0-only
$(out)/helpers/skew: TEST_CFLAGS += -shared -fPIC
