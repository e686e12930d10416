// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* A client of all five interfaces, in C and in C++. */
#include <MON/MON_perf.h>
#include <papi.h>
#include <pfm_masks.h>
#include <sphinxbase/profile.h>
#include <stdlib.h>
#include <yepLibrary.h>

static void end_region(void)
{
	PAPI_hl_region_end("until exit");
}

int main(void)
{
	MON_Perf_Control control;
	unsigned int count;
	pctr_t *ctr = pctr_new("statuses");

	atexit(end_region);
	pctr_increment(ctr, PAPI_hl_region_begin(NULL) == PAPI_EINVAL);
	pctr_increment(ctr, PAPI_hl_region_begin("until exit") == PAPI_OK);
	pctr_increment(ctr, PAPI_hl_read(NULL) == PAPI_EINVAL);
	pctr_increment(ctr, PAPI_hl_region_end(NULL) == PAPI_EINVAL);
	pctr_increment(ctr,
		       PAPI_strerror(PAPI_ENOSUPP) && !PAPI_strerror(1) && !PAPI_strerror(-99));
	pctr_increment(ctr, !MON_perf_init(&control) && !MON_perf_shutdown(&control));
	pctr_increment(ctr, yepLibrary_Init() == YepStatusOk);
	pctr_increment(ctr, pfm_get_num_event_masks(pfm_find_event("?"), &count) == PFM_ERR_INVAL);
	pctr_print(stdout, ctr);
	pctr_free(ctr);
	return 0;
}
