#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# The test of blocks, as suite.mk built it at other optimisation levels.
. "$UPMC_TEST_SUPPORT/tap.sh"

for level in O0 Og O1 Os O3; do
	check "blocks_at_$level" "./blocks-$level"
done
for level in O0 Og O1 O2 Os O3; do
	check "blocks_by_clang_at_$level" "./clang-$level"
done
finish
