# SPDX-License-Identifier: MIT OR GPL-2.0-only
# Each client is built against upmc and against Debian's PAPI.
clients := $(patsubst $(src)/client/%.c,$(out)/%,$(wildcard $(src)/client/*.c))
files += $(clients:=-upmc) $(clients:=-papi)
$(clients:=-upmc) $(out)/own $(out)/own_options: LIBUPMC = $(LIBUPMC_COMPAT)
$(clients:=-papi): LIBUPMC = -lpapi $(LIBUPMC_SHARED)
$(clients:=-upmc): $(out)/%-upmc: $(src)/client/%.c $(program_needs)
	$(build_program)
$(clients:=-papi): $(out)/%-papi: $(src)/client/%.c $(program_needs)
	$(build_program)
