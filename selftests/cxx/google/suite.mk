# SPDX-License-Identifier: MIT OR GPL-2.0-only
$(out)/helpers/marks: TEST_LDLIBS += -lbenchmark
$(out)/helpers/marks $(out)/helpers/figures: $(wildcard include/upmc/google_benchmark/*)
