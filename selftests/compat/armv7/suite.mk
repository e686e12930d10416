# SPDX-License-Identifier: MIT OR GPL-2.0-only
files += $(out)/count-upmc $(out)/count-papi $(out)/client
$(out)/count-upmc $(out)/client: LIBUPMC = $(LIBUPMC_COMPAT)
$(out)/count-papi: LIBUPMC = -lpapi $(LIBUPMC_SHARED)
$(out)/count-upmc $(out)/count-papi: selftests/compat/sets/client/count.c $(program_needs)
	$(build_program)
$(out)/client: selftests/compat/helpers/client.c $(program_needs)
	$(build_program)
