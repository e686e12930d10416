# SPDX-License-Identifier: MIT OR GPL-2.0-only
$(out)/%: LIBUPMC = $(LIBUPMC_COMPAT)

files += $(out)/client
$(out)/client: selftests/compat/helpers/client.c $(program_needs)
	$(build_program)
