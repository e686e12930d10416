#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
. ../support/tap.sh

check perf_is_as_before ./reload 1000
finish
