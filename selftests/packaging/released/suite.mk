# SPDX-License-Identifier: MIT OR GPL-2.0-only
# The client, built with each release's headers: once on today's library, and once with that
# release's own library inside it, which speaks to today's module.

released := $(shell sed 's/\#.*//' tools/packaging/released)
files += $(released:%=$(out)/helpers/client-%) $(released:%=$(out)/helpers/client-%-static)

.PRECIOUS: $(O)/released/%/Makefile $(O)/released/%/build/lib/libupmc.a
$(O)/released/%/Makefile:
	$(call step,GIT) git archive $* | tar -xmC $(@D)

$(O)/released/%/build/lib/libupmc.a: $(O)/released/%/Makefile
	+$(call step,MAKE) $(MAKE) -s -C $(<D) O=build CFLAGS='-O1 -w' WERROR=0 build/lib/libupmc.a

old_client = $(call step,CC) $(CC) -I$(O)/released/$*/include $(ALL_CFLAGS) -o $@ $<

$(out)/helpers/client-%: $(src)/helpers/client.c $(O)/released/%/Makefile $(library_files)
	$(old_client) $(LIBUPMC_SHARED)

$(out)/helpers/client-%-static: $(src)/helpers/client.c $(O)/released/%/build/lib/libupmc.a
	$(old_client) $(filter %.a,$^) $(DEP_LIBS)
