# SPDX-License-Identifier: MIT OR GPL-2.0-only
$(out)/helpers/marks: TEST_LDLIBS += -lbenchmark
