# SPDX-License-Identifier: MIT OR GPL-2.0-only
# The client, built with each release's headers: once on today's library, and once with that
# release's own library inside it, which speaks to today's module.

files += $(releases:%=$(out)/helpers/client-%) $(releases:%=$(out)/helpers/client-%-static)

old_client = $(call step,CC) $(CC) -I$(O)/released/$*/include $(ALL_CFLAGS) -o $@ $<

$(out)/helpers/client-%: $(src)/helpers/client.c $(O)/released/%/lib/libupmc.a $(library_files)
	$(old_client) $(LIBUPMC_SHARED)

$(out)/helpers/client-%-static: $(src)/helpers/client.c $(O)/released/%/lib/libupmc.a
	$(old_client) $(filter %.a,$^) $(DEP_LIBS)
