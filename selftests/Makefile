# SPDX-License-Identifier: MIT OR GPL-2.0-only
# The usual kselftest entry point, for a real board. `make test` at the top runs the guests.

.PHONY: run_tests
run_tests:
	@rig/board
