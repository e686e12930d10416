# SPDX-License-Identifier: MIT OR GPL-2.0-only
# shellcheck shell=sh
# The guest's side of command.bash.

# /given has the checksums of the files that the host put into the working folder.
drop_unchanged_files() {
	md5sum -c /given 2>/dev/null | sed -n 's/: OK$//p' >/unchanged
	# A name that now leads through a symbolic link is that of another file, and find passes it over.
	find . -type f | awk 'FILENAME != "-" { unchanged[$0]; next } $0 in unchanged' /unchanged - |
		tr '\n' '\0' | xargs -0 rm -f
}

# Prints what is new or changed in the working folder.
send_files() {
	drop_unchanged_files
	# shellcheck disable=SC3040 # busybox has it
	set -o pipefail
	tar -cf - . | gzip -1 | base64
}

# Programs then have the same addresses in each run, and so take the same instructions.
echo 0 >/proc/sys/kernel/randomize_va_space
cd /root || exit
