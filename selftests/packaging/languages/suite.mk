# SPDX-License-Identifier: MIT OR GPL-2.0-only
files += $(out)/count.py $(out)/count

$(out)/count.py: Documentation/examples/count.py
	@mkdir -p $(@D) && cp $< $@

ifeq ($(ARCH_NAME),arm64)
rust_target = --target aarch64-unknown-linux-gnu -C linker=$(firstword $(CC)) \
	$(addprefix -C link-arg=,$(wordlist 2,99,$(CC))) \
	--sysroot "$$(tools/vm/fetch package bookworm arm64 libstd-rust-dev)/usr"

# The interpreter, the part of its library that the example needs, and what those link with.
files += $(out)/python/bin/python3
$(out)/python/bin/python3:
	$(call step,FETCH) root=$$(tools/vm/fetch root bookworm arm64 python3) && mkdir -p $(@D)/../lib && \
		tar -C $$root/usr/lib -c --exclude='config-*' python3.11 | tar -C $(@D)/../lib -x && \
		cp $(foreach name,expat ffi z,$$root/usr/lib/*/lib$(name).so.?) $(@D)/../lib && \
		cp $$root/usr/bin/python3 $@
endif

# Debian's compiler, and not one that comes earlier on the PATH, goes with Debian's libraries.
$(out)/count: Documentation/examples/count.rs $(library_files)
	$(call step,RUSTC) /usr/bin/rustc --edition 2021 -O -D warnings $(rust_target) -L $(O)/lib -o $@ $<
