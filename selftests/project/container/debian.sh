#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# The manual's job for CI in a minimal Debian 13, first with an empty cache and then with the one that it left.
# shellcheck disable=SC2016 # the inner shells expand them
if [ "$(id -u)" != 0 ]; then
	exec unshare --map-root-user --map-auto "$0"
fi
. "$UPMC_TEST_SUPPORT/tap.sh"
. "$UPMC_TEST_SOURCE/selftests/project/data/project.sh"
. "$UPMC_TEST_SOURCE/selftests/project/data/recipe.sh"

root=$tmp/debian
PATH=$PATH:/usr/sbin

# Nothing but the cache is kept from the last job. The checkout is of the working tree.
new_container() {
	rm -rf "$root"
	mmdebstrap --quiet --mode=root --variant=minbase trixie "$root" "$("$UPMC_TEST_SOURCE/tools/vm/fetch" sources trixie)"
	mkdir -p "$tmp/cache" "$root/root/.cache/upmc" "$root/job/upmc"
	git -C "$UPMC_TEST_SOURCE" ls-files -zco --exclude-standard |
		tar -cC "$UPMC_TEST_SOURCE" --null -T - | tar -xC "$root/job/upmc"
	cd "$root/job"
}

# As in Docker by default, root has few capabilities, and there is no /dev/kvm.
run_job() {
	unshare --mount --pid --fork sh -ec '
		mount -t tmpfs dev "$0/dev"
		for name in null zero random urandom; do
			touch "$0/dev/$name"
			mount --bind "/dev/$name" "$0/dev/$name"
		done
		ln -s /proc/self/fd "$0/dev/fd"
		ln -s fd/0 "$0/dev/stdin"
		mkdir "$0/dev/shm"
		mount -t proc proc "$0/proc"
		mount --bind "$1" "$0/root/.cache/upmc"
		exec setpriv --bounding-set -all,+chown,+dac_override,+fowner,+fsetid,+kill,+setgid,+setuid,+setfcap,+sys_chroot \
			chroot "$0" env -i -C /job PATH=/usr/sbin:/usr/bin HOME=/root sh job' "$root" "$tmp/cache"
}

a_regression_fails() {
	new_container
	check_out 0 1% "$regression"
	exits 1 run_job
	the_comment_names_the_function
	contains "$(cat err)" 'Preparing /root/.cache'
}

an_unchanged_build_passes() {
	new_container
	check_out 0 0% ''
	exits 0 run_job
	the_comment_finds_no_change
	lacks "$(cat err)" 'Preparing /root/.cache'
}

check a_regression_fails a_regression_fails
check an_unchanged_build_passes an_unchanged_build_passes
finish
