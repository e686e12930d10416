# SPDX-License-Identifier: MIT OR GPL-2.0-only
files += $(out)/examples/sort $(out)/examples/regions
