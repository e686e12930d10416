# SPDX-License-Identifier: MIT OR GPL-2.0-only
files += $(addprefix $(out)/helpers/,mix fuzz reload)
$(addprefix $(out)/helpers/,mix fuzz reload): $(out)/%: $(O)/selftests/stress/%
	@mkdir -p $(@D) && cp $< $@
$(out)/helpers/inject: selftests/stress/parts/run.c
