# SPDX-License-Identifier: MIT OR GPL-2.0-only
# shellcheck shell=sh
# One list of files serves for installing and for uninstalling: $action says which.

action=$1
umask 022

# remove TARGET: with the folders of upmc's own that this leaves empty.
remove() {
	rm -f "$DESTDIR$1"
	folder=${1%/*}
	while case $folder in "$INCLUDEDIR"/upmc* | /usr/src/upmc-*) ;; *) false ;; esac &&
		rmdir "$DESTDIR$folder" 2>/dev/null; do
		folder=${folder%/*}
	done
}

# place TARGET COMMAND...: the command makes the target, whose path it gets as its last argument.
place() {
	target=$1
	shift
	if [ "$action" = uninstall ]; then
		remove "$target"
	else
		mkdir -p "$DESTDIR${target%/*}"
		"$@" "$DESTDIR$target"
	fi
}

# put MODE FILE TARGET
put() {
	place "$3" install -m "$1" "$2"
}

# put_tree FOLDER TARGET [FIND-TEST...]
put_tree() {
	from=$1 to=$2
	shift 2
	for file in $(cd "$from" && find . -type f "$@"); do
		put 644 "$from/$file" "$to/${file#./}"
	done
}

# fill TEMPLATE OUTPUT
fill() {
	rpath=" -Wl,-rpath,\${libdir}"
	[ -z "$SYSTEM" ] || rpath=
	sed "s|@VERSION@|$VERSION|; s|@PREFIX@|$PREFIX|; s|@LIBDIR@|$LIBDIR|
		s|@INCLUDEDIR@|$INCLUDEDIR|; s|@RPATH@|$rpath|" "$1" >"$2"
}
