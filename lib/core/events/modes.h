/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * The modifiers that say when an event counts and how perf is to treat it. Perf spells them as
 * letters, as in cycles:uH, and libpfm4 as words, as in cycles:u=1:mh=1.
 */
#ifndef UPMC_EVENTS_MODES_H
#define UPMC_EVENTS_MODES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "events/event.h"

/* What the modifiers of one name have switched on and off. Start it zeroed. */
struct upmc_modes {
	uint32_t on;
	uint32_t off;
};

/*
 * Gives the length of the word at @text if it is made of perf's letters, else 0. Their case
 * matters, so a clean name keeps it.
 */
size_t upmc_mode_letters_length(const char *text);

/* Notes the @length letters at @letters. */
void upmc_take_mode_letters(struct upmc_modes *modes, const char *letters, size_t length);

/* Notes @part and returns true if it is one of libpfm4's words, with or without a value. */
bool upmc_take_mode_word(struct upmc_modes *modes, const char *part);

/* Gives a resolved @event its modes, or refuses those that upmc cannot count. */
int upmc_apply_modes(struct upmc_event *event, const struct upmc_modes *modes);

#endif /* UPMC_EVENTS_MODES_H */
