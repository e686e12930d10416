# SPDX-License-Identifier: MIT OR GPL-2.0-only
# The loop around a block is compiled by the user, with any options.
levels := $(addprefix $(out)/blocks-O,0 s 3)
files += $(levels)
$(levels): ALL_CFLAGS += $(@F:blocks%=%)
$(levels): $(src)/blocks.c $(program_needs)
	$(build_program)
