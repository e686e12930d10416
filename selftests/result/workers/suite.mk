# SPDX-License-Identifier: MIT OR GPL-2.0-only
$(out)/helpers/team: TEST_CFLAGS += -fopenmp
