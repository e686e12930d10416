# SPDX-License-Identifier: MIT OR GPL-2.0-only
# The named reads lean on the optimiser, so they are built in other ways too.
files += $(addprefix $(out)/helpers/counters-,Og O1 Os clang) $(out)/helpers/routes-bti

$(out)/helpers/counters-O%: private ALL_CFLAGS += -O$*
$(out)/helpers/counters-O%: $(src)/counters.c $(program_needs)
	$(build_program)

# It takes the flags for the guest's headers from $(CC), which also links.
$(out)/helpers/counters-clang: $(src)/counters.c $(program_needs) $(cxx_needs)
	$(call step,CC) clang --target=aarch64-linux-gnu $(wordlist 2,$(words $(CC)),$(CC)) \
		-Qunused-arguments -w $(TEST_INCLUDES) $(BASE_CFLAGS) -O2 -fPIE -c -o $@.o $< && \
		$(CC) $(ALL_LDFLAGS) -o $@ $@.o -Wl,-z,now $(support) $(LIBUPMC) && rm $@.o

# With branch target identification each stub is one instruction longer.
$(out)/helpers/routes-bti: private TEST_CFLAGS += -mbranch-protection=bti
$(out)/helpers/routes-bti: private LIBUPMC =
$(out)/helpers/routes-bti: selftests/set/routes.c $(set_sources) $(program_needs)
	$(build_program)
