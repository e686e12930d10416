# SPDX-License-Identifier: MIT OR GPL-2.0-only
$(out)/difference: $(addprefix $(O)/obj/tools/upmc/,asm/difference.o message.o)
$(out)/difference: LIBUPMC = $(LIBUPMC_STATIC)

# The tool as it is built for an architecture that it does not know.
files += $(out)/helpers/unknown
$(out)/helpers/unknown: TEST_CFLAGS += -DUPMC_ARCH_GENERIC
$(out)/helpers/unknown: LIBUPMC = $(LIBUPMC_STATIC)
$(out)/helpers/unknown: tools/upmc/asm/isa.c $(filter-out %/asm/isa.o,$(tool_objects)) $(program_needs)
	$(build_program)
