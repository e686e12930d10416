#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
echo 1..2
echo ok 1 first
