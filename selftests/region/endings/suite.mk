# SPDX-License-Identifier: MIT OR GPL-2.0-only
files += $(out)/helpers/plugin.so
$(out)/helpers/plugin.so: $(src)/plugin/plugin.c $(program_needs)
	$(call step,CC) $(CC) $(WARNINGS) $(ALL_CFLAGS) -shared -fPIC -Wl,-Bsymbolic -o $@ $< \
		$(shared_core_objects) $(measure_objects) $(DEP_LIBS)
