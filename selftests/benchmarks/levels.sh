#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# The test of blocks, as suite.mk built it at other optimisation levels.
. ../support/tap.sh

for level in O0 Os O3; do
	check "blocks_at_$level" "./blocks-$level"
done
finish
