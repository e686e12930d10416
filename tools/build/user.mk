# SPDX-License-Identifier: MIT OR GPL-2.0-only
# The three libraries and the tool.

objects = $(patsubst %.c,$(O)/obj/%.o,$(sort $(wildcard $(addsuffix /*.c,$(1)))))

core_objects := $(call objects,lib/core/* lib/core/*/*)
measure_objects := $(call objects,lib/measure/*)
compat_objects := $(call objects,lib/compat lib/compat/*)
tool_objects := $(call objects,tools/upmc tools/upmc/*)

# A static program links libpfm4, and the shared library loads it on demand.
static_core_objects := $(filter-out %_shared.o,$(core_objects))
shared_core_objects := $(filter-out %_static.o,$(core_objects))

# These helpers keep no state, so a shared library takes its own copy and nothing is exported.
helper_objects := $(patsubst %,$(O)/obj/lib/%.o,$(addprefix core/base/,environment sized sysfs) \
	$(addprefix measure/,result/path result/program result/rank text/escape text/json))

libraries := upmc-core upmc upmc-compat
library_files := $(foreach l,$(libraries),$(O)/lib/lib$(l).a $(O)/lib/lib$(l).so)

.PHONY: user libraries
libraries: $(library_files)
user: libraries $(O)/bin/upmc

# Calls within a library bind to it directly: through the PLT they would cost instructions
# inside the caller's measurement.
LIB_CFLAGS := -fPIC -fvisibility=hidden -fno-semantic-interposition
$(core_objects): OBJECT_CFLAGS := $(LIB_CFLAGS) -Ilib/core
$(measure_objects): OBJECT_CFLAGS := $(LIB_CFLAGS) -Ilib/core -Ilib/measure
$(compat_objects): OBJECT_CFLAGS := $(LIB_CFLAGS) -Ilib/core -Ilib/measure -Ilib/compat -Iinclude/compat
# A benchmark in C++ may throw through the runner.
$(call objects,lib/measure/bench): OBJECT_CFLAGS += -fexceptions
$(tool_objects): OBJECT_CFLAGS := -Ilib/measure -Itools/upmc

# The dynamic linker must stay out of measurements, but binding every import at load time would cost
# as much as starting a program. So only code that may run inside one has its imports bound then,
# by calling them without the PLT. Where the compiler cannot do that, all are.
$(call objects,lib/core/arch lib/core/set lib/core/set/* lib/measure/region) \
	$(O)/obj/lib/measure/bench/sampler.o $(O)/obj/lib/measure/bench/pause.o: OBJECT_CFLAGS += -fno-plt
binding = $(shell echo 'void f(void); void g(void) { f(); }' | \
	$(CC) $(CFLAGS) -fPIC -fno-plt -S -x c -o - - | grep -q 'f.*GOT\|:got:f' || echo -Wl,-z,now)

$(O)/obj/%.o: %.c $(O)/stamp/toolchain | $(O)/stamp/dependencies-found
	$(call step,CC) $(CC) $(WARNINGS) $(ERRORS) $(OBJECT_CFLAGS) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

$(O)/stamp/dependencies-found:
	@mkdir -p $(@D) && tools/build/check-libraries $(CC) $(ALL_CFLAGS) && touch $@

# A static link takes only the members that it uses, so libupmc.a holds the core too.
$(O)/lib/libupmc-core.a: $(static_core_objects) $(O)/stamp/core_objects
$(O)/lib/libupmc.a: $(static_core_objects) $(measure_objects) $(O)/stamp/core_objects $(O)/stamp/measure_objects
$(O)/lib/libupmc-compat.a: $(compat_objects) $(O)/stamp/compat_objects
$(O)/obj/helpers.a: $(helper_objects) $(O)/stamp/helper_objects
$(filter %.a,$(library_files)) $(O)/obj/helpers.a:
	$(call step,AR) rm -f $@ && $(AR) qcs $@ $(filter %.o,$^)

# The libraries stay mapped after dlclose(), because their fork and thread-exit handlers do.
link_shared = $(call step,LD) $(CC) $(ALL_LDFLAGS) -shared -o $@ -Wl,-soname,$(@F) \
	-Wl,--version-script=$(filter %.map,$^) -Wl,-z,nodelete,-Bsymbolic-functions \
	$(filter %.o %.so.$(SOVERSION) %.a,$^)
# A program's own run path does not reach the libraries that its libraries need.
beside_itself := -Wl,-rpath,'$$ORIGIN'

shared_core := $(O)/lib/libupmc-core.so.$(SOVERSION)
shared_measure := $(O)/lib/libupmc.so.$(SOVERSION)

$(O)/obj/%.map: lib/%.map $(O)/stamp/VERSION
	@mkdir -p $(@D) && sed 's/@VERSION@/$(VERSION)/' $< >$@

$(shared_core): $(shared_core_objects) $(O)/stamp/core_objects $(O)/obj/core/libupmc-core.map
	$(link_shared) $(LIBC_LIBS) $(binding)

$(shared_measure): $(measure_objects) $(O)/stamp/measure_objects $(O)/obj/measure/libupmc.map \
		$(shared_core) $(O)/obj/helpers.a
	$(link_shared) $(DEP_LIBS) $(binding) $(beside_itself)

$(O)/lib/libupmc-compat.so.$(SOVERSION): $(compat_objects) $(O)/stamp/compat_objects \
		lib/compat/libupmc-compat.map $(shared_core) $(shared_measure) $(O)/obj/helpers.a
	$(link_shared) $(DEP_LIBS) -Wl,-z,now $(beside_itself)

$(O)/lib/%.so: $(O)/lib/%.so.$(SOVERSION)
	@ln -sf $(<F) $@

# With -lupmc, a program gets the core, and libupmc.so.1 only if it calls something there.
# ldconfig knows a linker script by the words in its comment.
$(O)/lib/libupmc.so: $(shared_core) $(shared_measure)
	@rm -f $@ && printf '%s\n' '/* GNU ld script */' \
		'INPUT($(notdir $(shared_core)) AS_NEEDED($(notdir $(shared_measure))))' >$@

# The tool carries its own copy of the library, so that one file can be taken to any board.
# Binding a call late would add to the time and the peak memory of the commands that it starts.
$(O)/bin/upmc: $(tool_objects) $(O)/stamp/tool_objects $(O)/lib/libupmc.a
	$(call step,LD) $(CC) $(ALL_LDFLAGS) -o $@ $(filter %.o %.a,$^) $(DEP_LIBS) -Wl,-z,now

$(O)/obj/lib/measure/metrics/builtin.o: lib/measure/metrics/builtin.txt
$(O)/obj/tools/upmc/format/html.o: tools/upmc/format/page.css tools/upmc/format/page.js
