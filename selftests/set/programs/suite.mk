# SPDX-License-Identifier: MIT OR GPL-2.0-only
# It holds one copy of the library, and loads the other.
$(out)/copies: LIBUPMC = $(LIBUPMC_STATIC) -Wl,-rpath,$(abspath $(O))/lib
