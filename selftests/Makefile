# SPDX-License-Identifier: MIT OR GPL-2.0-only
# The usual kselftest targets, for a real board. `make test` at the top runs the guests.

# A relative path starts where make was called, and a dollar sign in it is not make's.
override export CALLER := $(PWD)
override export INSTALL_PATH := $(value INSTALL_PATH)

.PHONY: install run_tests
install:
	@rig/board/install

run_tests:
	@rig/board/install --and-run
