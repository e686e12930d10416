# SPDX-License-Identifier: MIT OR GPL-2.0-only
files += $(out)/papi.c
$(out)/papi.c: selftests/compat/host/data/projects/main.c
	@mkdir -p $(@D) && cp $< $@
