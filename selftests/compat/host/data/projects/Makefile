# SPDX-License-Identifier: MIT OR GPL-2.0-only
PAPI_DIR ?= /usr
STATIC_PAPI := $(firstword $(wildcard $(PAPI_DIR)/lib/libpapi.a $(PAPI_DIR)/lib/*/libpapi.a))

plain: main.c
	$(CC) -o $@ $< -lpapi

by_pkg_config: main.c
	$(CC) -o $@ $< $$(pkg-config --cflags --libs 'papi >= 5.0')

by_folder: main.c
	$(CC) -I$(PAPI_DIR)/include -o $@ $< -L$(PAPI_DIR)/lib -Wl,-rpath,$(PAPI_DIR)/lib -lpapi

static: main.c
	$(CC) -I$(PAPI_DIR)/include -o $@ $< $(STATIC_PAPI) -lpfm
