# SPDX-License-Identifier: MIT OR GPL-2.0-only
files += $(releases:%=$(O)/released/%/lib/libupmc.a)
