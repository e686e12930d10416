# SPDX-License-Identifier: MIT OR GPL-2.0-only
$(out)/helpers/google: TEST_LDLIBS += -lbenchmark

files += $(out)/helpers/as_nobody
$(out)/helpers/as_nobody: selftests/collect/tool/helpers/as_nobody.c $(program_needs)
	$(build_program)

# The inline calls once more in Intel's dialect of assembly, from the usual compiler and from clang.
ifeq ($(ARCH_NAME),amd64)
files += $(out)/helpers/inline_calls_intel $(out)/helpers/inline_calls_intel_clang

$(out)/helpers/inline_calls_intel: private TEST_CFLAGS += -masm=intel
$(out)/helpers/inline_calls_intel: $(src)/helpers/inline_calls.c $(program_needs)
	$(build_program)

# It takes the flags for the guest's headers from $(CC), which also links.
$(out)/helpers/inline_calls_intel_clang: $(src)/helpers/inline_calls.c $(cxx_needs)
	$(call step,CC) clang --target=x86_64-linux-gnu $(wordlist 2,$(words $(CC)),$(CC)) \
		-Qunused-arguments -masm=intel -O2 -fPIE -Iinclude -c -o $@.o $< && \
		$(CC) $(ALL_LDFLAGS) -o $@ $@.o -Wl,-z,now $(LIBUPMC) && rm $@.o
endif
