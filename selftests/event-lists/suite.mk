# SPDX-License-Identifier: MIT OR GPL-2.0-only
# The harness declares no prototypes for a fixture.
$(out)/properties: TEST_CFLAGS += -Wno-missing-prototypes
