# SPDX-License-Identifier: MIT OR GPL-2.0-only
files += $(out)/fuzz $(out)/reload
$(out)/fuzz $(out)/reload: $(out)/%: $(O)/selftests/stress/helpers/%
	@mkdir -p $(@D) && cp $< $@
