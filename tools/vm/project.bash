# SPDX-License-Identifier: MIT OR GPL-2.0-only
# shellcheck disable=SC2034,SC2154,SC2164 # its variables and errexit are the sourcing command's
# Puts a user's project into a guest's image: from its sources, or as its own build has made it.

# Users' paths start here.
project=${UPMC_PROJECT:-$PWD}
results= # the folder OUT

# joined_to FOLDER PATH: the path as a shell in that folder would take it.
joined_to() {
	local path=${2/#\~\//$HOME/}

	[[ $path == /* ]] || path=$1/$path
	printf '%s\n' "$path"
}

# quoted TEXT: as one word for the guest's shell.
quoted() {
	printf '%s\n' "'${1//\'/\'\\\'\'}'"
}

# split ARRAY VARIABLE: its words, with a shell's quotes and none of its expansions.
split() {
	local -n split_words=$1

	xargs <<<"${!2:-}" >/dev/null 2>&1 || die "$2 has a quote that is not closed: ${!2}"
	mapfile -td '' split_words < <(tr -d '\r' <<<"${!2:-}" | xargs -r printf '%s\0')
}

# paths ARRAY VARIABLE: the files that it names, which may be one name with spaces, or patterns.
paths() {
	local -n found=$1
	local word words=("${!2:-}") matches

	found=()
	if [[ -z ${!2:-} ]] || ! (cd "$project" && [[ -e ${!2} ]]); then split words "$2"; fi
	for word in "${words[@]}"; do
		word=$(joined_to "$project" "$word")
		matches=("$word")
		[[ -e $word ]] || mapfile -t matches < <(compgen -G "$word" | sort)
		((${#matches[@]})) || die "$2: there is no file '${word#"$project/"}'."
		found+=("${matches[@]}")
	done
}

# The flags are for the user's sources, and must not reach the build of upmc itself. Nor must the
# toolchain that tools/vm-env has given the user's shell.
take_project() {
	local name

	unset CC CXX AR PKG_CONFIG_{PATH,LIBDIR,SYSROOT_DIR}
	for name in CPPFLAGS CFLAGS CXXFLAGS LDFLAGS LDLIBS; do
		split "user_${name,,}" $name
		unset $name
	done
	paths sources SRC
	paths user_files FILES
	paths programs PROGRAM
	mapfile -t user_packages < <(words "${PACKAGES:-}")
	for name in "${user_packages[@]}"; do
		[[ $name == [a-z0-9]+([a-z0-9.+-]) ]] || die "PACKAGES: '$name' is not the name of a Debian package."
	done
	if [[ -n ${OUT:-} ]]; then
		results=$(joined_to "$project" "$OUT")
		mkdir -p "$results" || die "OUT: cannot make the folder '$OUT'."
	fi
}

# with_user_packages COMMAND...: one that fetches a root, given the names in PACKAGES.
with_user_packages() {
	"$@" "${user_packages[@]}" || die "PACKAGES: cannot fetch '${user_packages[*]}' from Debian $debian for $arch."
}

# compile_project PROGRAM: as with pkg-config, at -O2 unless the flags say otherwise.
compile_project() {
	local cc cxx linker source object objects=() lib=$PWD/$out/lib libraries=(-lupmc) linker_paths=()
	local common=(-O2 -g -pthread "-I$PWD/include") scratch

	scratch=$(realpath "$run_dir")
	read -ra cc <<<"$triplet-gcc $(sysroot_flags)"
	read -ra cxx <<<"$(cxx_compiler)"
	linker=("${cc[@]}" "${user_cflags[@]}")
	if [[ $PKG == upmc-compat ]]; then
		# The guest's libraries include a real PAPI, which -lpapi must not find.
		common+=("-I$PWD/include/compat")
		linker_paths=("-L$lib/upmc/papi/lib")
		libraries=(-lupmc-compat -lupmc -lpfm)
	fi
	for source in "${sources[@]}"; do
		object=$scratch/${#objects[@]}.o
		case $source in
		*.[cSs]) (cd "$project" && "${cc[@]}" "${common[@]}" "${user_cppflags[@]}" "${user_cflags[@]}" -c -o "$object" "$source") ;;
		*.cc | *.cpp | *.cxx | *.c++ | *.C)
			need "$(cross_package g++)"
			linker=("${cxx[@]}" "${user_cxxflags[@]}")
			(cd "$project" && "${cxx[@]}" "${common[@]}" "${user_cppflags[@]}" "${user_cxxflags[@]}" -c -o "$object" "$source")
			;;
		*.o | *.a | *.so) object=$source ;;
		*.h | *.hh | *.hpp) continue ;;
		*) die "SRC: '$source' is not C, C++, assembly, an object or a library." ;;
		esac || return
		objects+=("$object")
	done
	object=$(realpath "$1")
	(cd "$project" && "${linker[0]}" "${linker_paths[@]}" "${linker[@]:1}" -pthread "${user_ldflags[@]}" -o "$object" "${objects[@]}" \
		-Wl,--as-needed "${user_ldlibs[@]}" "-L$lib" "-Wl,-rpath-link,$lib" "${libraries[@]}" -lm)
}

elf_machine() {
	"$triplet-readelf" -h "$1" 2>/dev/null | sed -n 's/^ *Machine: *//p'
}

check_machine() {
	local own wanted

	own=$(elf_machine "$1") || die "PROGRAM: '$1' is not an executable in the ELF format."
	wanted=$(elf_machine "$sysroot/bin/busybox")
	[[ $own == "$wanted" ]] || die "PROGRAM: '$1' is built for $own, and the guest '$guest' runs $wanted."
}

# library_folders FILE: where the user's own build would find its libraries, a folder a line.
library_folders() {
	local origin flag

	origin=$(dirname "$(realpath "$1")")
	"$triplet-readelf" -d "$1" | sed -n 's/.*(R\(UN\)\?PATH).*\[\(.*\)\]/\2/p' | tr : '\n' |
		while read -r flag; do printf '%s\n' "${flag//\$?(\{)ORIGIN?(\})/"$origin"}"; done
	tr : '\n' <<<"${LD_LIBRARY_PATH:-}"
	for flag in "${user_ldflags[@]}" "${user_ldlibs[@]}"; do
		[[ $flag != -L* ]] || printf '%s\n' "${flag#-L}"
	done
	for flag in "${user_files[@]}" "${sources[@]}"; do dirname "$flag"; done
	printf '%s\n' "$origin"
	# A program that was built elsewhere may need a newer C library than the guest's.
	((${#programs[@]} == 0)) || "$triplet-gcc" -print-search-dirs | sed -n 's/^libraries: =//p' | tr : '\n'
	echo "$sysroot/usr/lib/$triplet"
}

# add_needed FILE: copies the shared libraries that it needs, and theirs.
add_needed() {
	local name folder folders

	mapfile -t folders < <(library_folders "$1" | sed '/^$/d')
	for name in $("$triplet-readelf" -d "$1" | sed -n 's/.*(NEEDED).*\[\(.*\)\]/\1/p'); do
		for folder in "${folders[@]}"; do
			[[ ! -e $image/lib/$name ]] || break
			folder=$(joined_to "$project" "$folder")
			[[ -f $folder/$name && $(elf_machine "$folder/$name") == "$(elf_machine "$1")" ]] || continue
			cp -L "$folder/$name" "$image/lib"
			add_needed "$folder/$name"
		done
		[[ -e $image/lib/$name ]] ||
			die "${1##*/} needs $name. Name its file in FILES, or its Debian package in PACKAGES."
	done
}
