# SPDX-License-Identifier: MIT OR GPL-2.0-only
# shellcheck disable=SC2034,SC2154,SC2164 # its variables and errexit are the sourcing command's
# Makes a guest's initramfs. The caller starts with image_begin, adds files under $image,
# writes the commands to run to $image/job, and ends with image_end.

# image_begin FOLDER: the folder also gets the guest's log.
image_begin() {
	run_dir=$1
	image=$run_dir/root

	rm -rf "$run_dir"
	mkdir -p "$image"/{bin,dev,etc,lib,proc,root,sys,tmp,usr}
	ln -s lib "$image/lib64"
	ln -s ../bin ../lib "$image/usr"
	cp "$sysroot/bin/busybox" "$image/bin"
	cp tools/vm/init tools/vm/protocol.sh "$image"
	cp -P "$out"/lib/*.so.* "$image/lib"
	[[ ! -f $out/bin/upmc ]] || cp "$out/bin/upmc" "$image/bin"
	[[ ! -f $module_out/kmod/upmc.ko ]] || cp "$module_out/kmod/upmc.ko" "$image"
	printf '%s\n' root:x:0:0::/root:/bin/sh nobody:x:65534:65534::/tmp:/bin/sh >"$image/etc/passwd"
	printf '%s\n' root:x:0: nogroup:x:65534: >"$image/etc/group"
}

# needed_by FOLDER: the shared libraries that the programs and libraries in it name.
needed_by() {
	{ find "$1" -type f \( -executable -o -name '*.so*' \) -exec readelf -d {} + 2>/dev/null || true; } |
		sed -n 's/.*(NEEDED).*\[\(.*\)\]/\1/p' | sort -u
}

# strip_debug FOLDER TOOL-PREFIX: of all but the user's own files. Shell scripts are no error.
strip_debug() {
	find "$1" -path "$1/root" -prune -o -type f \( -executable -o -name '*.so*' -o -name '*.ko' \) \
		-exec "${2}strip" --strip-debug {} + 2>/dev/null || true
}

# Copies from the root $1 the shared libraries that the image's programs need, and theirs.
add_libraries() {
	local libs=$1/usr/lib/$triplet name added=1

	# The C library opens this one only when a thread exits or is cancelled.
	cp "$libs/libgcc_s.so.1" "$image/lib"
	# libupmc opens this one at the first vendor name.
	cp "$libs/libpfm.so.4" "$image/lib"
	while ((added)); do
		added=0
		for name in $(needed_by "$image"); do
			[[ ! -e $image/lib/$name && ! -e $image/lib/$triplet/$name && -e $libs/$name ]] || continue
			cp "$libs/$name" "$image/lib"
			added=1
		done
	done
}

# Puts Debian's perf on the PATH.
add_perf() {
	local root

	root=$(tools/vm/fetch root bookworm "$arch" linux-perf libpfm4)
	cp "$root/usr/bin/perf" "$image/bin"
	add_libraries "$root"
}

# A caller may replace this, to print more of the guest's environment, a NAME=VALUE a line.
more_guest_variables() { :; }

# The guest's environment, as shell commands.
guest_environment() {
	local variable more

	mapfile -t more < <(more_guest_variables)
	for variable in "UPMC_EMULATOR=QEMU, as the guest $guest" "${environment[@]}" "${more[@]}"; do
		echo "export ${variable@Q}"
	done
}

# image_end ROOT: takes the shared libraries from ROOT.
image_end() {
	add_libraries "$1"
	# Emulated instructions are slow, and unpacking debug information takes many.
	strip_debug "$image" "$triplet-"
	{
		guest_environment
		echo "load_module=$module"
	} >"$image/etc/boot"
	chmod -R a+rX "$image"
	(cd "$image" && find . | cpio --quiet -o -H newc -R 0:0) >"$run_dir/initramfs"
	rm -rf "$image"
}
