#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
echo 1..1
echo ok 1 reached
