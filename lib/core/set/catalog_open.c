// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Opens a set of one event from the catalogue. */
#include <stdlib.h>

#include <upmc/events.h>

int upmc_catalog_open(struct upmc_set **set, unsigned int event, const unsigned int *masks,
		      unsigned int nr_masks, const struct upmc_opts *opts)
{
	char *text;
	int err;

	*set = NULL;
	err = upmc_catalog_spell(&text, event, masks, nr_masks);
	if (err)
		return err;
	err = upmc_open(set, text, opts);
	free(text);
	return err;
}
