# SPDX-License-Identifier: MIT OR GPL-2.0-only
# The toolchain, the flags and the output folder.

O := build/host

VERSION := $(shell sed -n 's/^.define UPMC_VERSION "\(.*\)"/\1/p' include/upmc.h)
SOVERSION := 1

ifneq ($(CROSS_COMPILE),)
ifeq ($(origin CC),default)
CC := $(CROSS_COMPILE)gcc
endif
ifeq ($(origin CXX),default)
CXX := $(CROSS_COMPILE)g++
endif
ifeq ($(origin FC),default)
FC := $(CROSS_COMPILE)gfortran
endif
ifeq ($(origin AR),default)
AR := $(CROSS_COMPILE)ar
endif
else ifeq ($(origin FC),default)
FC := gfortran
endif
PKG_CONFIG ?= pkg-config
CFLAGS ?= -O2 -g

WARNINGS := -Wall -Wextra -Wno-unused-parameter -Wshadow -Wstrict-prototypes \
	-Wmissing-prototypes -Wundef -Wformat-security
ERRORS := $(if $(filter 1,$(WERROR)),-Werror)

DEP_CFLAGS := $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --silence-errors --cflags \
	jansson libnl-genl-3.0))
# The parts of the C library, and of the compiler's, that may be files of their own.
LIBC_LIBS := -ldl -pthread
# Some 32-bit CPUs have no 64-bit atomic instructions.
ifneq ($(shell echo __GCC_HAVE_SYNC_COMPARE_AND_SWAP_8 | $(CC) $(CFLAGS) -E -P - 2>/dev/null),1)
LIBC_LIBS += -latomic
endif
CORE_LIBS := -lpfm $(LIBC_LIBS)
DEP_LIBS := -ljansson -lnl-genl-3 -lnl-3 -lm $(CORE_LIBS)

BASE_CFLAGS := -std=gnu11 -D_GNU_SOURCE -pthread -Iinclude $(DEP_CFLAGS)
ALL_CFLAGS := $(BASE_CFLAGS) $(CPPFLAGS) $(CFLAGS) $(EXTRA_CFLAGS)
ALL_LDFLAGS := $(CFLAGS) $(EXTRA_CFLAGS) -Wl,--as-needed $(LDFLAGS)

# $(call step,LABEL) starts a recipe line: it makes the target's folder and, unless V=1,
# prints the label in place of the command.
ifeq ($(V),1)
step = mkdir -p $(@D) &&
else ifneq ($(findstring s,$(firstword -$(MAKEFLAGS))),)
step = @mkdir -p $(@D) &&
else
step = @printf '  %-7s %s\n' $(1) $@ && mkdir -p $(@D) &&
endif

quote = '$(subst ','\'',$(1))'

# $(O)/stamp/NAME changes when the variable NAME does, so that a target can depend on a value.
.PHONY: FORCE
.PRECIOUS: $(O)/stamp/%
$(O)/stamp/%: FORCE
	@mkdir -p $(@D) && echo $(call quote,$($*)) >$@.new && \
		if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi

toolchain := $(strip $(CC) $(ALL_CFLAGS) $(ALL_LDFLAGS))
