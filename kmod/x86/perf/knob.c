// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Perf's rdpmc knob, which only the functions of its file in sysfs can read and turn. */
#include <linux/device.h>
#include <linux/slab.h>

#include "perf/perf.h"

#define FOR_EVERYONE '2'

/* The digit that the knob showed before it was opened. The core serialises the callers. */
static char earlier = FOR_EVERYONE;

static struct device_attribute *find_knob(const struct pmu *pmu)
{
	const struct attribute_group *const *group;
	struct attribute *const *attr;

	for (group = pmu->attr_groups; *group; group++)
		for (attr = (*group)->attrs; attr && *attr; attr++)
			if (!strcmp((*attr)->name, "rdpmc"))
				return container_of(*attr, struct device_attribute, attr);
	return NULL;
}

/* The PMUs of a hybrid CPU share one knob. */
static int read_knob(char *digit)
{
	struct pmu *pmu = upmc_perf_pmus[0];
	struct device_attribute *knob = find_knob(pmu);
	ssize_t length;
	char *page;

	if (!knob)
		return -EOPNOTSUPP;
	page = (char *)get_zeroed_page(GFP_KERNEL);
	if (!page)
		return -ENOMEM;
	length = knob->show(pmu->dev, knob, page);
	*digit = page[0];
	free_page((unsigned long)page);
	return min_t(ssize_t, length, 0);
}

static int write_knob(char digit)
{
	struct pmu *pmu = upmc_perf_pmus[0];
	struct device_attribute *knob = find_knob(pmu);
	const char text[] = { digit, '\0' };

	if (knob->store(pmu->dev, knob, text, 1) < 0)
		return -EOPNOTSUPP;
	return 0;
}

/* Lets every process execute RDPMC. */
int upmc_perf_knob_open(void)
{
	char digit;
	int err;

	err = read_knob(&digit);
	if (err || digit == FOR_EVERYONE)
		return err;
	err = write_knob(FOR_EVERYONE);
	if (!err)
		earlier = digit;
	return err;
}

/* Undoes that, unless someone has turned the knob since. */
void upmc_perf_knob_restore(void)
{
	char digit;

	if (read_knob(&digit) || digit == FOR_EVERYONE)
		write_knob(earlier);
	earlier = FOR_EVERYONE;
}
