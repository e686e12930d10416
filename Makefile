# SPDX-License-Identifier: MIT OR GPL-2.0-only
# `make help` lists the targets and their variables.

MAKEFLAGS += --no-builtin-rules --no-print-directory
.DELETE_ON_ERROR:

.PHONY: all
all: user module-if-possible

include tools/build/config.mk
include tools/build/user.mk
include tools/build/module.mk
include tools/build/install.mk
include tools/build/commands.mk
# The product builds, installs and boots its guests without the tests.
-include selftests/rig/rules.mk

-include $(shell find $(O)/obj -name '*.d' 2>/dev/null)
