# SPDX-License-Identifier: MIT OR GPL-2.0-only
# The module, and the suites' test-only modules.

KDIR ?= /lib/modules/$(shell uname -r)/build
MODULE_O ?= $(O)/linux
KBUILD ?= $(MAKE) -C $(KDIR)
MODULE_DIRS ?= kmod

.PHONY: module module-if-possible

# Before Linux 6.13 kbuild writes beside the sources, so it is given a tree of links to them.
# This Makefile's own variables, O and EXTRA_CFLAGS above all, mean something else there.
module: MAKEOVERRIDES :=
module:
	@tools/build/check-kernel $(KDIR)
	@mkdir -p $(MODULE_O) && find $(MODULE_O) -xtype l -delete
	@find include $(MODULE_DIRS) -type f \( -name '*.[chS]' -o -name Kbuild \) -print0 | \
		xargs -0 sh -c 'for f; do [ -L "$$0/$$f" ] || { mkdir -p "$$0/$${f%/*}" && \
			ln -s "$$PWD/$$f" "$$0/$$f"; } || exit; done' $(MODULE_O)
	+@unset O EXTRA_CFLAGS; for dir in $(MODULE_DIRS); do \
		$(KBUILD) M=$(abspath $(MODULE_O))/$$dir KCFLAGS='$(ERRORS) $(KCFLAGS)' modules || exit; \
	done

module-if-possible: user
	+@if tools/build/check-kernel $(KDIR) $(CC); then $(MAKE) module; else \
		echo 'The module was not built. Until it is loaded, upmc counts through perf_event.' >&2; fi
