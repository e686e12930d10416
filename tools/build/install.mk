# SPDX-License-Identifier: MIT OR GPL-2.0-only
# Installing. Documentation/install.md says what goes where.

PREFIX ?= /usr/local
# A shell leaves the tilde of PREFIX=~/opt alone, and pkg-config needs an absolute path.
override PREFIX := $(abspath $(patsubst ~/%,$(HOME)/%,$(PREFIX)))
BINDIR ?= $(PREFIX)/bin
# Under /usr, the compiler knows whether the distribution keeps its libraries in lib64.
LIBDIR ?= $(abspath $(PREFIX)/lib/$(if $(filter /usr,$(PREFIX)),$(filter ../lib%,$(shell \
	$(CC) -print-multi-os-directory 2>/dev/null))))
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
MANDIR ?= $(DATADIR)/man

ifneq ($(and $(filter install% uninstall%,$(MAKECMDGOALS)),$(word 2,$(PREFIX))),)
$(error PREFIX cannot contain a space)
endif

# Only a prefix under /usr is the system's: it gets the module, and the loader searches it.
system := $(filter /usr /usr/%,$(PREFIX))

public_headers := include/upmc.h $(wildcard include/upmc/*.h)

.PHONY: event-tables man install install-user install-dkms uninstall uninstall-user uninstall-dkms deb

man: $(O)/man/man1/upmc.1 $(O)/man/man3

$(O)/man/man1/upmc.1: $(O)/bin/upmc tools/packaging/upmc.1.in tools/packaging/man-tool
	$(call step,MAN) tools/packaging/man-tool $< $(VERSION) >$@

$(O)/man/man3: tools/packaging/man.awk $(public_headers)
	$(call step,MAN) rm -rf $@ && mkdir $@ && \
		awk -v dir=$@ -v version=$(VERSION) -f $< $(public_headers)

# LINUX is a kernel source tree. Without it, Debian's latest linux-source is fetched.
event-tables:
	@tools/build/need-packages python3
	@rm -rf $(O)/events && tools/packaging/event-tables \
		$(if $(LINUX),$(call quote,$(LINUX)),"$$(tools/vm/fetch pmu-events)") $(O)/events
	@echo "The tables are in $(O)/events, and 'make install' installs them."

install_env = O=$(O) VERSION=$(VERSION) SOVERSION=$(SOVERSION) DESTDIR=$(call quote,$(DESTDIR)) \
	PREFIX=$(PREFIX) BINDIR=$(BINDIR) LIBDIR=$(LIBDIR) INCLUDEDIR=$(INCLUDEDIR) \
	DATADIR=$(DATADIR) MANDIR=$(MANDIR) SYSTEM=$(system) LIBRARIES='$(libraries)' \
	CORE_LIBS='$(filter-out -ldl,$(CORE_LIBS))' DEP_LIBS='$(DEP_LIBS)'

# The build folder has a PAPI prefix too, for programs that are to run in a guest.
user: $(O)/lib/upmc/papi/env.sh
$(O)/lib/upmc/papi/env.sh: $(wildcard include/compat/*papi*.h tools/packaging/*papi*) $(O)/stamp/VERSION
	$(call step,PAPI) $(install_env) DESTDIR= SYSTEM= LIBDIR="$$(realpath $(O))/lib" \
		sh -euc '. tools/packaging/files.sh && . tools/packaging/papi.sh' sh install

# For tools/vm/toolchain, whose DESTDIR is a copy of a guest's sysroot.
$(O)/toolchain-%/installed: $(library_files) $(shell find include tools/packaging -type f)
	@$(install_env) sh -euc '. tools/packaging/files.sh && . tools/packaging/libraries.sh' sh install && touch $@

install: install-user
	$(if $(system),@$(install_env) tools/packaging/install-dkms install --if-possible)

uninstall: uninstall-user
	$(if $(system),@$(install_env) tools/packaging/install-dkms uninstall)

install-user: user man
uninstall-user: $(O)/man/man3
install-user uninstall-user install-dkms uninstall-dkms:
	@$(install_env) tools/packaging/install-$(lastword $(subst -, ,$@)) $(firstword $(subst -, ,$@))

deb: event-tables
	@VERSION=$(VERSION) TABLES=$(O)/events tools/packaging/make-deb
