# SPDX-License-Identifier: MIT OR GPL-2.0-only
$(out)/helpers/mix: $(wildcard $(src)/parts/mix_*.c)
$(out)/helpers/fuzz: $(wildcard $(src)/parts/fuzz_*.c)
$(addprefix $(out)/helpers/,mix fuzz reload): $(src)/parts/run.c $(src)/parts/outsiders.c \
	$(wildcard $(src)/parts/*.h)
