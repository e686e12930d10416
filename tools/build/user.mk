# SPDX-License-Identifier: MIT OR GPL-2.0-only
# The libraries and the tool.

objects = $(patsubst %.c,$(O)/obj/%.o,$(sort $(wildcard $(addsuffix /*.c,$(1)))))

upmc_objects := $(call objects,$(filter-out lib/compat,$(wildcard lib/*)))
compat_objects := $(call objects,lib/compat)
tool_objects := $(call objects,tools/upmc)

libraries := upmc $(if $(compat_objects),upmc-compat)
library_files := $(foreach l,$(libraries),$(O)/lib/lib$(l).a $(O)/lib/lib$(l).so)

.PHONY: user libraries
libraries: $(library_files)
user: libraries $(if $(tool_objects),$(O)/bin/upmc)

# Calls within a library bind to it directly: through the PLT they would cost instructions
# inside the caller's measurement.
LIB_CFLAGS := -fPIC -fvisibility=hidden -fno-semantic-interposition
$(upmc_objects): OBJECT_CFLAGS := $(LIB_CFLAGS) -Ilib
$(compat_objects): OBJECT_CFLAGS := $(LIB_CFLAGS) -Iinclude/compat

$(O)/obj/%.o: %.c $(O)/stamp/toolchain | $(O)/stamp/dependencies-found
	$(call step,CC) $(CC) $(WARNINGS) $(ERRORS) $(OBJECT_CFLAGS) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

$(O)/stamp/dependencies-found:
	@mkdir -p $(@D) && tools/build/check-libraries $(CC) $(ALL_CFLAGS) && touch $@

$(O)/lib/libupmc.a: $(upmc_objects) $(O)/stamp/upmc_objects
$(O)/lib/libupmc-compat.a: $(compat_objects) $(O)/stamp/compat_objects
$(O)/lib/%.a:
	$(call step,AR) rm -f $@ && $(AR) qcs $@ $(filter %.o,$^)

# Binding at load time keeps the dynamic linker out of measurements. The libraries stay
# mapped after dlclose() because their fork and thread-exit handlers stay registered.
link_shared = $(call step,LD) $(CC) $(ALL_LDFLAGS) -shared -o $@ -Wl,-soname,$(@F) \
	-Wl,--version-script=$(filter %.map,$^) -Wl,-z,now,-z,nodelete,-Bsymbolic-functions \
	$(filter %.o %.so,$^) $(DEP_LIBS)

$(O)/lib/libupmc.so.$(SOVERSION): $(upmc_objects) $(O)/stamp/upmc_objects lib/libupmc.map
	$(link_shared)

$(O)/lib/libupmc-compat.so.$(SOVERSION): $(compat_objects) $(O)/stamp/compat_objects \
		lib/libupmc-compat.map $(O)/lib/libupmc.so
	$(link_shared) -Wl,-rpath,'$$ORIGIN'

$(O)/lib/%.so: $(O)/lib/%.so.$(SOVERSION)
	@ln -sf $(<F) $@

# The tool carries its own copy of the library, so that one file can be taken to any board.
$(O)/bin/upmc: $(tool_objects) $(O)/stamp/tool_objects $(O)/lib/libupmc.a
	$(call step,LD) $(CC) $(ALL_LDFLAGS) -o $@ $(filter %.o %.a,$^) $(DEP_LIBS)
