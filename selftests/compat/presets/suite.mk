# SPDX-License-Identifier: MIT OR GPL-2.0-only
# Today's PAPI is that of Debian's testing release: its table, and the libpfm4 that knows its names.
papi_arch = $(patsubst host,$(shell dpkg --print-architecture),$(ARCH_NAME))

files += $(out)/papi_events.csv
$(out)/papi_events.csv:
	$(call step,FETCH) root=$$(tools/vm/fetch root forky amd64 libpapi-dev) && \
		cp $$root/usr/share/papi/*/papi_events.csv $@

# That library calls a few functions by names that only a later C library has.
renamed := fscanf sscanf strtol strtoll strtoul strtoull
objcopy = $(shell $(CC) -print-prog-name=objcopy)
$(O)/obj/forky/libpfm.a:
	$(call step,FETCH) root=$$(tools/vm/fetch package forky $(papi_arch) libpfm4-dev) && \
		$(objcopy) $(foreach f,$(renamed),--redefine-sym __isoc23_$(f)=$(f)) $$root/usr/lib/*/libpfm.a $@

$(out)/meanings: $(O)/obj/forky/libpfm.a
$(out)/meanings: LIBUPMC = $(LIBUPMC_STATIC) $(O)/obj/forky/libpfm.a
