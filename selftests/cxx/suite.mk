# SPDX-License-Identifier: MIT OR GPL-2.0-only
$(out)/helpers/google: TEST_LDLIBS += -lbenchmark
