#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# The inline reads of every release, and today's, on today's library and module.
. "$UPMC_TEST_SUPPORT/tap.sh"

for client in helpers/client*; do
	check "${client##*/}" "$client" "${UPMC_BACKEND:-module}"
done
finish
