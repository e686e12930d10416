# SPDX-License-Identifier: MIT OR GPL-2.0-only
$(out)/loss: LIBUPMC = $(LIBUPMC_STATIC) -Wl,--wrap=upmc_read_slow,--wrap=upmc_reset
$(out)/checkpoints: LIBUPMC = $(LIBUPMC_STATIC) \
	-Wl,--wrap=upmc_ticks_now,--wrap=upmc_ticks_hz,--wrap=upmc_result_write_unsynced
$(out)/model: LIBUPMC = $(LIBUPMC_STATIC) -Wl,--wrap=upmc_ticks_hz,--wrap=clock_gettime
# The harness's fixtures are functions without a prototype.
$(out)/checkpoints $(out)/model: private TEST_CFLAGS += -Wno-missing-prototypes
