# SPDX-License-Identifier: MIT OR GPL-2.0-only
$(out)/helpers/late: TEST_CFLAGS += -shared -fPIC
# A preloaded library has no runtime of a sanitizer. Only these flags come after the boot's own.
$(out)/helpers/late: TEST_LDLIBS += -fno-sanitize=all
