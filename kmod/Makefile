# SPDX-License-Identifier: MIT OR GPL-2.0-only
# Builds the module in place, as DKMS does. The top-level Makefile builds it under build/.

KDIR ?= /lib/modules/$(shell uname -r)/build

.PHONY: modules modules_install clean
modules modules_install clean:
	$(MAKE) -C $(KDIR) M=$(CURDIR) $@
