# SPDX-License-Identifier: MIT OR GPL-2.0-only
$(out)/helpers/late: TEST_CFLAGS += -shared -fPIC -fno-sanitize=all
