# SPDX-License-Identifier: MIT OR GPL-2.0-only
# One client against upmc and against Debian's PAPI.
files += $(out)/client-upmc $(out)/client-papi
$(out)/client-upmc $(out)/own: LIBUPMC = $(LIBUPMC_COMPAT)
$(out)/client-papi: LIBUPMC = -lpapi $(LIBUPMC_SHARED)
$(out)/client-upmc $(out)/client-papi: $(src)/client/client.c $(program_needs)
	$(build_program)
