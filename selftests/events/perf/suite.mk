# SPDX-License-Identifier: MIT OR GPL-2.0-only
files += $(out)/spy.so
$(out)/spy.so: $(src)/spy/spy.c
	$(call step,CC) $(CC) $(WARNINGS) $(ERRORS) $(ALL_CFLAGS) -shared -fPIC -o $@ $<
