# SPDX-License-Identifier: MIT OR GPL-2.0-only
# shellcheck shell=sh disable=SC2154
# Starts a test in an empty project, with the checkout in it as "upmc".

# As in `make test`: another setting would have the module built again, and then back.
export WERROR=1

export LOGS="$tmp/logs"
mkdir "$tmp/my project"
cd "$tmp/my project" || exit
ln -s "$UPMC_TEST_SOURCE" upmc

# ends_with STATUS VARIABLE=VALUE...: leaves what tools/vm-run printed in $tmp/out and $tmp/err.
ends_with() {
	expected=$1 status=0
	shift
	upmc/tools/vm-run "$@" >"$tmp/out" 2>"$tmp/err" || status=$?
	equal "$status" "$expected" || { cat "$tmp/err" && false; }
}

# is_refused PART VARIABLE=VALUE...
is_refused() {
	reason=$1
	shift
	ends_with 125 "$@"
	contains "$(cat "$tmp/err")" "$reason"
}

# is_near ACTUAL EXPECTED PERCENT
is_near() {
	awk -v a="$1" -v b="$2" -v percent="$3" 'BEGIN {
		print a " against " b
		exit !(b > 0 && a >= b * (1 - percent / 100) && a <= b * (1 + percent / 100)) }'
}
