# SPDX-License-Identifier: MIT OR GPL-2.0-only
# The module has no driver for ARMv6, so a library built for it takes the portable paths.

$(out)/generic: TEST_CFLAGS += -march=armv6+fp -marm
$(out)/generic: LIBUPMC = -l:libatomic.a
$(out)/generic: $(wildcard lib/set/*.c lib/events/*.c)
