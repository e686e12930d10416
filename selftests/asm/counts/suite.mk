# SPDX-License-Identifier: MIT OR GPL-2.0-only
# The guests have no assembler, so each case of this architecture's file becomes an object here.
snippets := $(src)/snippets/$(firstword $(subst -, ,$(shell $(CC) -dumpmachine))).s
cases := $(shell sed -n 's/^\.ifdef //p' $(snippets) 2>/dev/null)
case_objects := $(cases:%=$(out)/cases/%.o)
thumb_objects := $(if $(filter %/arm.s,$(snippets)),$(cases:%=$(out)/thumb/%.o))
files += $(case_objects) $(thumb_objects)
$(thumb_objects): STATE := -Wa,-mthumb
$(case_objects) $(thumb_objects): $(snippets) $(O)/stamp/toolchain
	$(call step,AS) $(CC) -c $(STATE) -Wa,--defsym,$(basename $(@F))=1 -o $@ $<
