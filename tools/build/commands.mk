# SPDX-License-Identifier: MIT OR GPL-2.0-only
# The commands that scripts carry out. Variables from make's command line reach them through
# the environment.

.PHONY: help demo test test-full bench vm-run vm-sh cross lint clean

# These hold users' text, in which a dollar sign is not make's.
$(foreach name,ARGS CMD SRC,$(eval override export $(name) := $$(value $(name))))

help:
	@sed 1d tools/build/help.txt

demo:
	@SRC=Documentation/examples/demo.c selftests/vm/run program

test:
	@selftests/vm/test

test-full:
	@FULL=1 selftests/vm/test

bench:
	@selftests/vm/run bench

vm-run:
	@selftests/vm/run program

vm-sh:
	@selftests/vm/run shell

cross:
	@selftests/vm/cross

lint:
	@tools/build/lint

clean:
	rm -rf build
