# SPDX-License-Identifier: MIT OR GPL-2.0-only
# shellcheck disable=SC2034,SC2154,SC2164 # its variables and errexit are the sourcing command's
# Takes a user's files, packages and settings to a guest, and the files that it makes back.

declare -A origins # for each name in the guest's working folder, the file that it is a copy of

# add_file FILE: a copy of a file or a folder, for the working folder.
add_file() {
	local name origin entry

	name=$(basename -- "$1")
	if [[ $name == @(.|..) ]]; then
		for entry in "$1"/* "$1"/.!(|.); do add_file "$entry"; done
		return
	fi
	origin=$(realpath -- "$1")
	if [[ -n ${origins[$name]:-} ]]; then
		[[ ${origins[$name]} == "$origin" ]] ||
			die "'${origins[$name]}' and '$origin' would both be '$name' in the guest. Name a folder that holds both, or rename one."
		return
	fi
	origins[$name]=$origin
	cp -rL -- "$1" "$image/root/$name"
}

# Installs PACKAGES as far as unpacking does. The image has no /usr of its own.
add_package_programs() {
	local root folder program

	root=$(with_user_packages tools/vm/fetch root "$debian" "$arch")
	mkdir -p "$image"/{libexec,share}
	ln -s ../libexec ../share "$image/usr"
	ln -s bin "$image/sbin"
	ln -s ../bin "$image/usr/sbin"
	for folder in etc usr/{bin,sbin,lib,libexec,share}; do
		[[ -d $root/$folder ]] || continue
		tar -cC "$root/$folder" --exclude='*.a' . | tar -xC "$image/$folder/" --skip-old-files
	done
	# The loader and the C library must be of one build.
	for program in "$image/lib/$triplet"/ld-linux*; do ln -sfr "$program" "$image/lib"; done
	# Busybox's shell prefers its own commands to those on the PATH.
	for program in "$root"/usr/{bin,sbin}/+([a-z0-9_.-]); do
		[[ ${program##*/} == @(echo|false|kill|printf|pwd|test|true) ]] ||
			echo "alias ${program##*/}=/bin/${program##*/}"
	done >"$image/command"
}

# The guest unpacks its image in memory, beside the packed one.
check_image_size() {
	local size limit=$((memory * 3 / 10))

	read -r size _ < <(du -sm --apparent-size "$image")
	((size <= limit)) || die "The files and packages for the guest take $size MiB, and it has room for $limit."
}

# check_output VARIABLE: what is written outside the working folder would end with the guest.
check_output() {
	[[ $(realpath -ms "$(joined_to /root "${!1}")")/ == /@(root|dev)/* ]] ||
		die "$1 is '${!1}', which is outside the guest's working folder and would be lost. Give a relative path; OUT receives it."
}

# Prints the user's settings for the library, as commands. Files that they name come along.
export_settings() {
	local name value

	for name in "${!UPMC_@}" "${!PAPI_EVENTS@}"; do
		value=${!name}
		case $name in
		UPMC_PROJECT | UPMC_TEST_*) continue ;;
		UPMC_OUTPUT | UPMC_BENCH_OUTPUT | UPMC_BENCH_COPY) check_output "$name" ;;
		UPMC_METRICS | UPMC_EVENT_TABLES)
			if [[ -n $value && -e $(joined_to "$project" "$value") ]]; then
				mkdir "$image/etc/$name"
				cp -rL "$(joined_to "$project" "$value")" "$image/etc/$name/$(basename -- "$value")"
				value=/etc/$name/$(basename -- "$value")
			fi
			;;
		esac
		echo "export $name=$(quoted "$value")"
	done
}

# md5sum would write a backslash or a line end as an escape, so such files always come back.
list_given_files() {
	(cd "$image/root" && find . -type f ! -path '*\\*' ! -path $'*[\n\r]*' -exec md5sum {} +) >"$image/given"
}

receive_files() {
	base64 -d "$run_dir/files" | tar -xzm -C "$results" --no-same-owner --no-overwrite-dir
}
