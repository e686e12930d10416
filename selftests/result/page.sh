#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# What can be told of a page without a browser. The suite in browser/ has the rest.
. "$UPMC_TEST_SUPPORT/tap.sh"

the_policy_has_the_hash_of_the_script() {
	upmc report --html data/formats/1.json >"$tmp/page"
	hash=$(python3 -c 'import base64, hashlib, re, sys
[script] = re.findall(b"<script>(.+?)</script>", sys.stdin.buffer.read(), re.S)
print(base64.b64encode(hashlib.sha256(script).digest()).decode())' <"$tmp/page")
	equal "$(sed -n 's/.*"Content-Security-Policy" content="\(.*\)">$/\1/p' "$tmp/page")" \
		"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-$hash'"
}

check the_policy_has_the_hash_of_the_script the_policy_has_the_hash_of_the_script
finish
