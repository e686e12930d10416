# SPDX-License-Identifier: MIT OR GPL-2.0-only
$(out)/formulas $(out)/patterns $(out)/reuse: LIBUPMC = $(LIBUPMC_STATIC)
$(out)/reuse: TEST_LDLIBS += -Wl,--wrap=upmc_lines_parse,--wrap=upmc_match_cpu

files += $(out)/plugin.so
$(out)/plugin.so: $(program_needs)
	$(call step,LD) $(CC) $(ALL_LDFLAGS) -shared -Wl,-Bsymbolic -o $@ \
		$(shared_core_objects) $(measure_objects) $(DEP_LIBS)
