#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
exit 0
