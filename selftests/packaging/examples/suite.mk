# SPDX-License-Identifier: MIT OR GPL-2.0-only
files += $(patsubst Documentation/%.c,$(out)/%,$(wildcard Documentation/examples/*.c))
$(O)/examples/openmp: TEST_CFLAGS += -fopenmp
