# SPDX-License-Identifier: MIT OR GPL-2.0-only
# The loop around a block is compiled by the user, with any compiler and options.
levels := $(foreach level,0 g 1 s 3,$(out)/blocks-O$(level) $(out)/clang-O$(level)) $(out)/clang-O2
files += $(levels)
$(levels): ALL_CFLAGS += -$(lastword $(subst -, ,$(@F)))
$(filter $(out)/clang-%,$(levels)): private CC := clang --target=$(shell $(CC) -dumpmachine) \
	-Qunused-arguments -Wno-pointer-integer-compare $(wordlist 2,99,$(CC))
$(levels): $(src)/blocks.c $(program_needs)
	$(build_program)
