# SPDX-License-Identifier: MIT OR GPL-2.0-only
# The test is one static i386 program, with the library's sets and events compiled in.

i386_sources := $(wildcard lib/set/*.c lib/events/*.c lib/text/*.c) \
	$(patsubst %,selftests/support/%.c,machine neighbour workload)

$(out)/count: $(src)/count.c $(i386_sources) $(program_needs) selftests/x86/pmu.h
	$(call step,CC) mkdir -p $(@D) && \
		root=$$(selftests/vm/fetch root bookworm i386 libc6-dev libgcc-12-dev libpfm4-dev) && \
		x86_64-linux-gnu-gcc -m32 -static -O2 -Wno-psabi --sysroot=$$root -B$$root/usr/lib/i386-linux-gnu \
		-B$$root/usr/lib/gcc/i686-linux-gnu/12 -isystem $$root/usr/include/i386-linux-gnu \
		$(BASE_CFLAGS) $(TEST_WARNINGS) $(ERRORS) $(TEST_INCLUDES) -o $@ $< $(i386_sources) -lpfm
