# SPDX-License-Identifier: MIT OR GPL-2.0-only
# What every command here starts with. They run in the top folder of the checkout.

set -euo pipefail
shopt -s inherit_errexit nullglob extglob
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

# How many compilers or guests may run at a time: JOBS, else make's -j, else one for each core.
make_options=" ${MAKEFLAGS:-}"
if [[ -z ${JOBS:-} && ${make_options%% -- *} =~ \ (-?j\ ?|--jobs=)([0-9]+) ]]; then
	JOBS=${BASH_REMATCH[2]}
fi
export JOBS=${JOBS:-$(nproc)}

# The inner makes get their variables from these scripts alone.
unset MAKEFLAGS MFLAGS MAKELEVEL MAKEOVERRIDES O

# shellcheck disable=SC2034 # the commands use it
logs=${LOGS:-build/logs}

die() {
	echo "$*" >&2
	exit 2
}

[[ $JOBS == [1-9]*([0-9]) ]] || die "JOBS is '$JOBS', not a number from 1 up."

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

# names FOLDER...: the files in them.
names() {
	local folder files=()

	for folder; do
		files+=("$folder"/*)
	done
	echo "${files[@]##*/}"
}

# packages FILE...: the Debian packages that these files list, a name a line.
packages() {
	local file

	for file; do
		[[ ! -f $file ]] || words "$(sed 's/#.*//' "$file")"
	done
}

need() {
	tools/build/need-packages "$@"
}

# need_listed FILE...: installs the packages that these files list.
need_listed() {
	# shellcheck disable=SC2046 # one word for each package
	need $(packages "$@")
}

. tools/build/progress.bash
. tools/vm/target.bash
. tools/vm/image.bash
. tools/vm/boot.bash
