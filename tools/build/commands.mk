# SPDX-License-Identifier: MIT OR GPL-2.0-only
# The commands that scripts carry out. Variables from make's command line reach them through
# the environment.

.PHONY: help demo test test-full bench vm-run vm-sh cross lint clean

# These hold users' text, in which a dollar sign is not make's.
$(foreach name,ARGS CMD FILES OUT PROGRAM SRC,$(eval override export $(name) := $$(value $(name))))

help:
	@sed 1d tools/build/help.txt

demo:
	@SRC=Documentation/examples/demo.c tools/vm/run program

test:
	@selftests/rig/test

test-full:
	@FULL=1 selftests/rig/test

bench:
	@tools/vm/run bench

vm-run:
	@tools/vm/run program

vm-sh:
	@tools/vm/run shell

cross:
	@tools/vm/cross

lint:
	@tools/build/lint

clean:
	rm -rf build
