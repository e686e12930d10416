# SPDX-License-Identifier: MIT OR GPL-2.0-only
# shellcheck shell=sh
# After files.sh: the headers and the libraries, and what other projects' builds find them by.

put 644 include/upmc.h "$INCLUDEDIR/upmc.h"
put 644 include/upmc.hpp "$INCLUDEDIR/upmc.hpp"
put_tree include/upmc "$INCLUDEDIR/upmc"
put_tree include/compat "$INCLUDEDIR/upmc-compat"

for name in $LIBRARIES; do
	so=lib$name.so
	put 644 "$O/lib/lib$name.a" "$LIBDIR/lib$name.a"
	put 755 "$O/lib/$so.$SOVERSION" "$LIBDIR/$so.$VERSION"
	place "$LIBDIR/$so.$SOVERSION" ln -sf "$so.$VERSION"
	if [ "$name" = upmc ]; then
		put 644 "$O/lib/$so" "$LIBDIR/$so" # a linker script
	else
		place "$LIBDIR/$so" ln -sf "$so.$SOVERSION"
	fi
	place "$LIBDIR/pkgconfig/$name.pc" fill "tools/packaging/$name.pc.in"
done
for name in upmc-config upmc-config-version; do
	place "$LIBDIR/cmake/upmc/$name.cmake" fill "tools/packaging/$name.cmake.in"
done
. tools/packaging/papi.sh
