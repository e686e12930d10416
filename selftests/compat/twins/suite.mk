# SPDX-License-Identifier: MIT OR GPL-2.0-only
# One client against upmc and against Debian's PAPI, and a Fortran program in both source forms.

files += $(addprefix $(out)/,client-upmc client-papi twin-free twin-fixed sets-free sets-fixed \
	options-upmc options-papi rates)

$(out)/client-upmc $(out)/helpers/twin: LIBUPMC = $(LIBUPMC_COMPAT)
$(out)/client-papi: LIBUPMC = -lpapi $(LIBUPMC_SHARED)
$(out)/client-%: TEST_CFLAGS += -fopenmp
$(out)/client-upmc $(out)/client-papi: selftests/compat/helpers/client.c $(program_needs)
	$(build_program)

$(out)/%-free: FORTRAN_FLAGS = -ffree-form -DCONSTANTS_BY_CPP
$(out)/%-fixed: FORTRAN_FLAGS = -ffixed-form -fsecond-underscore
FORTRAN_LIBS = $(LIBUPMC_COMPAT)
$(out)/options-papi: FORTRAN_LIBS = -Iinclude/compat -lpapi $(LIBUPMC_SHARED)
fortran_needs := $(wildcard include/compat/f*papi.h) $(program_needs)
$(out)/twin-free $(out)/twin-fixed: $(src)/twin.F $(fortran_needs)
	$(build_fortran)
$(out)/sets-free $(out)/sets-fixed: $(src)/sets.F $(fortran_needs)
	$(build_fortran)
$(out)/options-upmc $(out)/options-papi: $(src)/options.F $(fortran_needs)
	$(build_fortran)
$(out)/rates: $(src)/rates.F $(fortran_needs)
	$(build_fortran)

build_fortran = \
	$(call step,FC) $(FC) -O2 -Wall -Wno-unused-parameter $(ERRORS) $(FORTRAN_FLAGS) -o $@ $< \
		$(ALL_LDFLAGS) -Wl,-z,now $(support) $(FORTRAN_LIBS)
