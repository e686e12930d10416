# SPDX-License-Identifier: MIT OR GPL-2.0-only
# shellcheck shell=sh
# One list of files serves for installing and for uninstalling: $action says which.

action=$1
umask 022

# The journal lists the targets that have been placed, and keeps what they replaced.
journal=$(mktemp -d)
: >"$journal/targets"
status=0
trap 'status=$?; [ $status = 0 ] || roll_back; rm -rf "$journal"; exit $status' EXIT
trap 'exit 1' HUP INT TERM

# A script replaces these two if it does more than place files.
before_roll_back() { :; }
after_roll_back() { :; }

roll_back() {
	[ -s "$journal/targets" ] || return 0
	set +e
	before_roll_back
	line=0
	while read -r target; do
		line=$((line + 1))
		remove "$target" 2>/dev/null
		[ -e "$journal/$line" ] || [ -L "$journal/$line" ] || continue
		mkdir -p "$DESTDIR${target%/*}" && mv "$journal/$line" "$DESTDIR$target"
	done <"$journal/targets"
	after_roll_back
	echo 'That step failed, and what it had changed has been put back.' >&2
}

# remove TARGET: with the folders of upmc's own that this leaves empty.
remove() {
	rm -f "$DESTDIR$1"
	folder=${1%/*}
	while case $folder in "$INCLUDEDIR"/upmc* | "$DATADIR"/upmc* | "$LIBDIR"/upmc* | "$LIBDIR"/cmake/upmc | /usr/src/upmc-*) ;; *) false ;; esac &&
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
		placed=$((${placed:-0} + 1))
		if [ -e "$DESTDIR$target" ] || [ -L "$DESTDIR$target" ]; then
			cp -a "$DESTDIR$target" "$journal/$placed"
		fi
		printf '%s\n' "$target" >>"$journal/targets"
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
		s|@INCLUDEDIR@|$INCLUDEDIR|; s|@RPATH@|$rpath|; s|@CORE_LIBS@|$CORE_LIBS|; s|@DEP_LIBS@|$DEP_LIBS|
		s|@LIB_TO_INCLUDE@|$(realpath -ms --relative-to="$LIBDIR" "$INCLUDEDIR")|" "$1" >"$2"
}
