# SPDX-License-Identifier: MIT OR GPL-2.0-only
files += $(out)/reload
$(out)/reload: $(O)/selftests/stress/helpers/reload
	@mkdir -p $(@D) && cp $< $@
