# SPDX-License-Identifier: MIT OR GPL-2.0-only
files += $(out)/helpers/job
$(out)/helpers/job: selftests/gate/helpers/job.c $(program_needs)
	$(build_program)
