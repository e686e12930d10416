# SPDX-License-Identifier: MIT OR GPL-2.0-only
# The commands that scripts carry out. Variables from make's command line reach them through
# the environment.

.PHONY: help demo vm-run vm-sh cross lint clean

# These hold users' text, in which a dollar sign is not make's.
$(foreach name,ARGS CMD FILES OUT PROGRAM SRC,$(eval override export $(name) := $$(value $(name))))

help:
	@sed 1d tools/build/help.txt

demo:
	@SRC=Documentation/examples/demo.c ARGS='--filter /4096 --samples 9' tools/vm/run program

vm-run:
	@tools/vm/run program

vm-sh:
	@$(if $(SUITE),selftests/rig/shell,tools/vm/run shell)

cross:
	@tools/vm/cross

lint:
	@tools/build/lint

# This frames a command's output in a guest.
$(O)/upmc-relay: tools/vm/relay.c $(O)/stamp/toolchain
	$(call step,CC) $(CC) $(WARNINGS) $(ERRORS) -Ilib/core $(BASE_CFLAGS) $(CFLAGS) -o $@ $<

# This turns perf's report into result files there.
$(O)/upmc-profile: tools/vm/profile.c $(O)/lib/libupmc.a
	$(call step,CC) $(CC) $(WARNINGS) $(ERRORS) -Ilib/core -Ilib/measure $(ALL_CFLAGS) -o $@ $^ \
		$(ALL_LDFLAGS) $(DEP_LIBS)

clean:
	rm -rf build
