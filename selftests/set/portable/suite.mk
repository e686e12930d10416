# SPDX-License-Identifier: MIT OR GPL-2.0-only
# The module has no driver for ARMv5, so a library built for it takes the portable paths. The second
# program also has the rules of an architecture that upmc does not know.

files += $(out)/helpers/unknown

$(out)/generic $(out)/helpers/unknown: TEST_CFLAGS += -march=armv5te+fp -marm
$(out)/generic $(out)/helpers/unknown: LIBUPMC = -l:libatomic.a
$(out)/generic: $(set_sources)
$(out)/helpers/unknown: TEST_CFLAGS += -DUPMC_ARCH_GENERIC
$(out)/helpers/unknown: $(src)/generic.c $(set_sources) $(program_needs)
	$(build_program)
