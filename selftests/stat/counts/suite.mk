# SPDX-License-Identifier: MIT OR GPL-2.0-only
files += $(out)/helpers/offload
$(out)/helpers/offload: selftests/stat/helpers/offload.c $(program_needs)
	$(build_program)
