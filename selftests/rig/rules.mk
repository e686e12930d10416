# SPDX-License-Identifier: MIT OR GPL-2.0-only
# The commands that run the tests, and the test programs. `make suite-NAME` fills $(O)/selftests/NAME
# with all that the suite needs at run time. Documentation/testing.md describes a suite's files.

.PHONY: test test-matrix test-full bench

test:
	@selftests/rig/test quick

test-matrix test-full:
	@selftests/rig/test $(@:test-%=%)

bench:
	@selftests/costs/run

KSELFTEST ?= $(O)/kselftest

# The harness's macros set off warnings that say nothing about the tests.
TEST_WARNINGS := $(filter-out -Wshadow,$(WARNINGS)) -Wno-sign-compare
TEST_INCLUDES := -Ilib/core -Ilib/measure -Itools/upmc -Itools/vm -Iselftests -Iselftests/rig/support -isystem $(KSELFTEST)

# What a program links with; suite.mk may choose another for a target.
LIBUPMC_SHARED = -L$(O)/lib -Wl,-rpath,$(abspath $(O))/lib -lupmc
LIBUPMC_STATIC = $(O)/lib/libupmc.a
LIBUPMC_COMPAT = -Iinclude/compat -lupmc-compat $(LIBUPMC_SHARED)
LIBUPMC = $(LIBUPMC_SHARED)

# What a test compiles in to have sets and events under other flags than the library's.
set_sources := $(filter-out %_shared.c,$(wildcard lib/core/*/*.c lib/core/*/*/*.c))

support_objects := $(call objects,selftests/rig/support)
support := $(O)/obj/selftests/rig/support.a
$(support_objects): OBJECT_CFLAGS := $(TEST_WARNINGS) -Wno-shadow $(TEST_INCLUDES)
$(support_objects): | $(KSELFTEST)/kselftest_harness.h
$(support): $(support_objects) $(O)/stamp/support_objects
	$(call step,AR) rm -f $@ && $(AR) qcs $@ $(filter %.o,$^)

$(O)/kselftest/kselftest_harness.h:
	$(call step,FETCH) source=$$(tools/vm/fetch linux-tools) && \
		cp $$source/tools/testing/selftests/kselftest*.h $(@D)

program_needs := $(library_files) $(support) $(KSELFTEST)/kselftest_harness.h

# The compiler records the headers of the last source only, so the program's own comes last.
depfile = $(patsubst $(O)/%,$(O)/obj/%.d,$@)
build_program = $(call step,CC) mkdir -p $(dir $(depfile)) && \
	$(CC) $(TEST_WARNINGS) $(ERRORS) $(TEST_INCLUDES) $(TEST_CFLAGS) $(ALL_CFLAGS) \
	-MMD -MP -MF $(depfile).in -o $@ $(filter-out $<,$(filter %.c %.o,$^)) $< $(ALL_LDFLAGS) \
	-Wl,-z,now $(support) $(LIBUPMC) $(TEST_LDLIBS) $(DEP_LIBS) && \
	sed 's/[^ ]*\.c\b:\?//g' $(depfile).in >$(depfile)

$(O)/selftests/%: selftests/%.c $(program_needs)
	$(build_program)

$(O)/examples/%: Documentation/examples/%.c $(program_needs)
	$(build_program)

build_cxx_program = $(call step,CXX) $(CXX) -std=c++11 -Wall -Wextra $(ERRORS) -pthread -Iinclude \
	$(CFLAGS) $(EXTRA_CFLAGS) -o $@ $< -Wl,-z,now $(LIBUPMC) $(TEST_LDLIBS)
cxx_needs := $(library_files) $(wildcard include/*.h* include/upmc/*.h* include/upmc/*/*.h*)

$(O)/selftests/%: selftests/%.cc $(cxx_needs)
	$(build_cxx_program)

$(O)/examples/%: Documentation/examples/%.cc $(cxx_needs)
	$(build_cxx_program)

$(O)/selftests/%: selftests/%
	@mkdir -p $(@D) && cp $< $@

support_scripts := $(patsubst %,$(O)/%,$(wildcard selftests/rig/support/*.sh))

releases := $(shell sed 's/\#.*//' tools/packaging/released)

.PRECIOUS: $(O)/released/%/lib/libupmc.a
$(O)/released/%/lib/libupmc.a: $(O)/stamp/CC
	$(call step,RELEASE) CC='$(CC)' AR='$(AR)' PKG_CONFIG='$(PKG_CONFIG)' \
		selftests/packaging/build-release $* $(O)/released/$*

define suite_rules
src := selftests/$(1)
out := $(O)/selftests/$(1)
files := $$(patsubst %.c,$(O)/%,$$(wildcard $$(src)/*.c $$(src)/helpers/*.c)) \
	$$(patsubst %.cc,$(O)/%,$$(wildcard $$(src)/helpers/*.cc)) \
	$$(patsubst %,$(O)/%,$$(wildcard $$(src)/*.sh) \
		$$(if $$(wildcard $$(src)/data),$$(shell find $$(src)/data -type f)))
-include $$(src)/suite.mk
$$(out)/examples/%: $(O)/examples/%
	@mkdir -p $$(@D) && cp $$< $$@
.PHONY: suite-$(1)
suite-$(1): user $$(files) $(support_scripts)
endef

.PRECIOUS: $(O)/examples/%
$(foreach suite,$(patsubst selftests/%/settings,%,$(wildcard selftests/*/settings \
	selftests/*/*/settings)), \
	$(eval $(call suite_rules,$(suite))))

# The benchmarks link with the PAPI in PAPI_ROOT, which they will also run with.
$(O)/papi/papi.h: $(O)/stamp/PAPI_ROOT
	@mkdir -p $(@D) && cp $(PAPI_ROOT)/usr/include/papi.h $@

bench_programs := $(patsubst %.c,$(O)/%,$(wildcard selftests/costs/*.c selftests/costs/kvm/*.c \
	selftests/costs/host/*.c))
$(bench_programs): $(O)/papi/papi.h
$(bench_programs): TEST_CFLAGS += -I$(O)/papi
$(bench_programs): TEST_LDLIBS += $(PAPI_LIBRARY) -Wl,--allow-shlib-undefined

LINT_CFLAGS := $(BASE_CFLAGS) $(TEST_INCLUDES) -Ilib/compat -Iinclude/compat -fopenmp
