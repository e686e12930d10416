# SPDX-License-Identifier: MIT OR GPL-2.0-only
# The program and the library are built as on 32-bit Raspberry Pi OS.
$(out)/inline: TEST_CFLAGS += -march=armv6+fp -marm
$(out)/inline: LIBUPMC = -l:libatomic.a
$(out)/inline: $(set_sources) $(wildcard lib/measure/netlink/*.c)
