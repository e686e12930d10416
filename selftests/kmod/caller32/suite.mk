# SPDX-License-Identifier: MIT OR GPL-2.0-only
# The test is one static 32-bit program, with the library's sets and events compiled in.

caller32_sources := $(set_sources) \
	$(patsubst %,selftests/rig/support/%.c,machine neighbour workload)

ifeq ($(ARCH_NAME),arm64)
caller32_root := armhf libc6-dev libpfm4-dev
caller32_triplet := arm-linux-gnueabihf
caller32_cc := arm-linux-gnueabihf-gcc
else
caller32_root := i386 libc6-dev libgcc-12-dev libpfm4-dev
caller32_triplet := i386-linux-gnu
caller32_cc := x86_64-linux-gnu-gcc -m32 -B$$root/usr/lib/gcc/i686-linux-gnu/12
endif

$(out)/count: $(src)/count.c $(caller32_sources) $(program_needs)
	$(call step,CC) root=$$(tools/vm/fetch root bookworm $(caller32_root)) && \
		$(caller32_cc) -static -O2 -Wno-psabi --sysroot=$$root \
		-B$$root/usr/lib/$(caller32_triplet) -L$$root/usr/lib/$(caller32_triplet) \
		-isystem $$root/usr/include/$(caller32_triplet) -isystem $$root/usr/include \
		$(BASE_CFLAGS) $(TEST_WARNINGS) $(ERRORS) $(TEST_INCLUDES) -o $@ $< \
		$(caller32_sources) -lpfm
