# SPDX-License-Identifier: MIT OR GPL-2.0-only
# The libraries and the tool.

objects = $(patsubst %.c,$(O)/obj/%.o,$(sort $(wildcard $(addsuffix /*.c,$(1)))))

upmc_objects := $(call objects,lib/core/* lib/core/*/* lib/measure/*)
static_objects := $(filter-out %_shared.o,$(upmc_objects))
shared_objects := $(filter-out %_static.o,$(upmc_objects))
compat_objects := $(call objects,lib/compat lib/compat/*)
tool_objects := $(call objects,tools/upmc tools/upmc/*)

libraries := upmc upmc-compat
library_files := $(foreach l,$(libraries),$(O)/lib/lib$(l).a $(O)/lib/lib$(l).so)

.PHONY: user libraries
libraries: $(library_files)
user: libraries $(O)/bin/upmc

# Calls within a library bind to it directly: through the PLT they would cost instructions
# inside the caller's measurement.
LIB_CFLAGS := -fPIC -fvisibility=hidden -fno-semantic-interposition
$(upmc_objects): OBJECT_CFLAGS := $(LIB_CFLAGS) -Ilib/core -Ilib/measure
$(compat_objects): OBJECT_CFLAGS := $(LIB_CFLAGS) -Ilib/core -Ilib/measure -Ilib/compat -Iinclude/compat
# A benchmark in C++ may throw through the runner.
$(call objects,lib/measure/bench): OBJECT_CFLAGS += -fexceptions
$(tool_objects): OBJECT_CFLAGS := -Ilib/core -Ilib/measure -Itools/upmc

# The dynamic linker must stay out of measurements, but binding every import at load time would cost
# as much as starting a program. So only code that may run inside one has its imports bound then,
# by calling them without the PLT. Where the compiler cannot do that, all are.
$(call objects,lib/core/arch lib/core/set lib/core/set/* lib/measure/region) \
	$(O)/obj/lib/measure/bench/sampler.o \
	$(O)/obj/lib/measure/bench/pause.o: OBJECT_CFLAGS += -fno-plt
binding = $(shell echo 'void f(void); void g(void) { f(); }' | \
	$(CC) $(CFLAGS) -fPIC -fno-plt -S -x c -o - - | grep -q 'f.*GOT\|:got:f' || echo -Wl,-z,now)

$(O)/obj/%.o: %.c $(O)/stamp/toolchain | $(O)/stamp/dependencies-found
	$(call step,CC) $(CC) $(WARNINGS) $(ERRORS) $(OBJECT_CFLAGS) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

$(O)/stamp/dependencies-found:
	@mkdir -p $(@D) && tools/build/check-libraries $(CC) $(ALL_CFLAGS) && touch $@

$(O)/lib/libupmc.a: $(static_objects) $(O)/stamp/upmc_objects
$(O)/lib/libupmc-compat.a: $(compat_objects) $(O)/stamp/compat_objects
$(O)/lib/%.a:
	$(call step,AR) rm -f $@ && $(AR) qcs $@ $(filter %.o,$^)

# The libraries stay mapped after dlclose(), because their fork and thread-exit handlers do.
link_shared = $(call step,LD) $(CC) $(ALL_LDFLAGS) -shared -o $@ -Wl,-soname,$(@F) \
	-Wl,--version-script=$(filter %.map,$^) -Wl,-z,nodelete,-Bsymbolic-functions \
	$(filter %.o %.so %.a,$^) $(DEP_LIBS)

$(O)/lib/libupmc.so.$(SOVERSION): $(shared_objects) $(O)/stamp/upmc_objects lib/measure/libupmc.map
	$(link_shared) $(binding)

# The archive comes last, and so supplies only the hidden helpers that lib/shared lists.
$(O)/lib/libupmc-compat.so.$(SOVERSION): $(compat_objects) $(O)/stamp/compat_objects \
		lib/compat/libupmc-compat.map $(O)/lib/libupmc.so $(O)/lib/libupmc.a
	$(link_shared) -Wl,-z,now,-rpath,'$$ORIGIN'

$(O)/lib/%.so: $(O)/lib/%.so.$(SOVERSION)
	@ln -sf $(<F) $@

# The tool carries its own copy of the library, so that one file can be taken to any board.
$(O)/bin/upmc: $(tool_objects) $(O)/stamp/tool_objects $(O)/lib/libupmc.a
	$(call step,LD) $(CC) $(ALL_LDFLAGS) -o $@ $(filter %.o %.a,$^) $(DEP_LIBS)

$(O)/obj/lib/measure/metrics/definitions.o: lib/measure/metrics/builtin.txt
