# SPDX-License-Identifier: MIT OR GPL-2.0-only
# The helpers, built with each release's headers: once on today's library, and once with that
# release's own library inside them, which speaks to today's module.

old_program = $(call step,CC) $(CC) -I$(O)/released/$*/include $(ALL_CFLAGS) -o $@ $<

define released_rules
files += $(releases:%=$(out)/helpers/$(1)-%) $(releases:%=$(out)/helpers/$(1)-%-static)

$(out)/helpers/$(1)-%: $(src)/helpers/$(1).c $(O)/released/%/lib/libupmc.a $(library_files)
	$$(old_program) $$(LIBUPMC_SHARED)

$(out)/helpers/$(1)-%-static: $(src)/helpers/$(1).c $(O)/released/%/lib/libupmc.a
	$$(old_program) $$(filter %.a,$$^) $$(DEP_LIBS)
endef

$(foreach helper,client benchmarks,$(eval $(call released_rules,$(helper))))
