# SPDX-License-Identifier: MIT OR GPL-2.0-only
# shellcheck shell=sh
# After files.sh: a folder that looks like an installed PAPI to other projects' builds. It is in no
# default search path, so that a real PAPI is not shadowed.

papi_root=$LIBDIR/upmc/papi

# write_static_script FILE: a linker script, in which only libraries may stand.
write_static_script() {
	printf '%s\n' '/* GNU ld script */' "GROUP(../../../libupmc-compat.a ../../../libupmc.a $DEP_LIBS)" |
		sed 's/-pthread/-lpthread/' >"$1"
}

for header in include/compat/*papi*.h; do
	put 644 "$header" "$papi_root/include/${header##*/}"
done

# A program's run path names only this folder, so it must lead to all three libraries.
for name in $LIBRARIES; do
	place "$papi_root/lib/lib$name.so.$SOVERSION" ln -sf "../../../lib$name.so.$SOVERSION"
done
place "$papi_root/lib/libpapi.so" ln -sf "libupmc-compat.so.$SOVERSION"
# Without this one, a build that prefers a static library would go on to a real PAPI's.
place "$papi_root/lib/libpapi.a" write_static_script
# Where libraries live in lib64, the compiler tries the system's before any folder named lib.
place "$papi_root/lib64" ln -sfn lib

place "$papi_root/lib/pkgconfig/papi.pc" fill tools/packaging/papi.pc.in
place "$papi_root/env.sh" fill tools/packaging/papi-env.sh.in
