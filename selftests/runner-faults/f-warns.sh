#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
. ../support/tap.sh

check loads insmod fault.ko
rmmod fault
finish
