# SPDX-License-Identifier: MIT OR GPL-2.0-only
# What every command here starts with. They run in the top folder of the checkout.

set -euo pipefail
shopt -s inherit_errexit nullglob extglob
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

# The inner makes get their variables from these scripts alone.
unset MAKEFLAGS MFLAGS MAKELEVEL MAKEOVERRIDES O

# shellcheck disable=SC2034 # the commands use it
logs=${LOGS:-build/logs}

die() {
	echo "$*" >&2
	exit 2
}

# words TEXT: a list as people type it, in lower case, a word a line.
words() {
	tr -s ',\r\t ' '\n' <<<"${1,,}" | tr -d "\"'" | sed '/^$/d'
}

# listed WORD LIST
listed() {
	local list=" ${2,,} "

	[[ ${list//[,$'\r\n\t"'\']/ } == *" $1 "* ]]
}

# one_of WHAT WORD CHOICE...: ends the command unless the word is among the choices.
one_of() {
	listed "$2" "${*:3}" || die "There is no $1 '$2'. Choose from: ${*:3}"
}

# names FOLDER: the files in it.
names() {
	local files=("$1"/*)

	echo "${files[@]##*/}"
}

# packages host|guest [FILE...]: what these `packages` files ask for, a name a line.
packages() {
	local side=$1 file
	shift

	for file; do
		[[ ! -f $file ]] || words "$(sed 's/#.*//' "$file")"
	done | if [[ $side == guest ]]; then sed -n 's/^guest://p'; else sed '/^guest:/d'; fi
}

need() {
	tools/build/need-packages "$@"
}

# need_listed FILE...: installs the host packages that these `packages` files ask for.
need_listed() {
	# shellcheck disable=SC2046 # one word for each package
	need $(packages host "$@")
}

. tools/vm/target.bash
. tools/vm/image.bash
. tools/vm/boot.bash
