# SPDX-License-Identifier: MIT OR GPL-2.0-only
# PAPI's tables: Debian 12's, and Debian 13's for what that lacks.
files += $(out)/bookworm.csv $(out)/trixie.csv
$(out)/meanings: LIBUPMC = $(LIBUPMC_STATIC)
$(out)/%.csv:
	$(call step,FETCH) root=$$(tools/vm/fetch root $* amd64 libpapi-dev) && \
		cp $$root/usr/share/papi/*/papi_events.csv $@
