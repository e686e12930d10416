# SPDX-License-Identifier: MIT OR GPL-2.0-only
# The cache of downloads and slow builds, which all of a user's checkouts share.

# shellcheck source=tools/build/progress.bash
. "$(dirname "${BASH_SOURCE[0]}")/../build/progress.bash"

cache=${XDG_CACHE_HOME:-$HOME/.cache}/upmc

# cached NAME FUNCTION [ARGUMENT...]: prints the folder of the entry NAME. If there is none yet,
# FUNCTION fills the scratch folder that is its first argument, which then becomes $cache_entry.
# The caller needs errexit and inherit_errexit, so that a failure leaves no entry.
cached() {
	local cache_entry=$cache/$1

	if [[ ! -d $cache_entry ]]; then
		mkdir -p "$cache"
		(
			flock 9
			[[ ! -d $cache_entry ]] || exit 0
			rm -rf "$cache_entry.new"
			mkdir "$cache_entry.new"
			with_progress "Preparing $cache_entry, once" "$2" "$cache_entry.new" "${@:3}"
			mv "$cache_entry.new" "$cache_entry"
		) 9>"$cache/.$1.lock" >&2
	fi
	echo "$cache_entry"
}
