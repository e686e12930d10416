# SPDX-License-Identifier: MIT OR GPL-2.0-only
# DKMS before 3.2 runs the kernel's "make clean" at the top of the sources, which needs this file.
subdir- += kmod
