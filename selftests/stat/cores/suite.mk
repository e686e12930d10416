# SPDX-License-Identifier: MIT OR GPL-2.0-only
files += $(out)/helpers/as_nobody
$(out)/helpers/as_nobody: selftests/collect/tool/helpers/as_nobody.c $(program_needs)
	$(build_program)
