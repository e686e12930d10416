# SPDX-License-Identifier: MIT OR GPL-2.0-only
# Each release's client, built with that release's headers and linked with today's library.

released := $(shell sed 's/\#.*//' tools/packaging/released)
files += $(released:%=$(out)/helpers/client-%)

$(out)/helpers/client-%: $(library_files)
	$(call step,CC) old=$(O)/released/$* && mkdir -p $$old && \
		git archive $* include selftests/released/helpers | tar -xC $$old && \
		$(CC) -I$$old/include $(ALL_CFLAGS) -o $@ $$old/selftests/released/helpers/client.c \
			$(LIBUPMC_SHARED)
