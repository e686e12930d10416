// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The first CPU's model, from /proc/cpuinfo into the fields that PAPI has for it. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/macros.h"
#include "papi/hardware.h"

/* On Arm, PAPI's number for a vendor is that of the implementer. */
static const struct {
	int number;
	const char *name;
} vendors[] = {
	{ PAPI_VENDOR_INTEL, "GenuineIntel" },
	{ PAPI_VENDOR_AMD, "AuthenticAMD" },
	{ PAPI_VENDOR_ARM_ARM, "ARM_ARM" },
	{ PAPI_VENDOR_ARM_BROADCOM, "ARM_BROADCOM" },
	{ PAPI_VENDOR_ARM_CAVIUM, "ARM_CAVIUM" },
	{ PAPI_VENDOR_ARM_FUJITSU, "ARM_FUJITSU" },
	{ PAPI_VENDOR_ARM_HISILICON, "ARM_HISILICON" },
	{ PAPI_VENDOR_ARM_APM, "ARM_APM" },
	{ PAPI_VENDOR_ARM_QUALCOMM, "ARM_QUALCOMM" },
};

static void set_vendor(PAPI_hw_info_t *info, const char *name)
{
	snprintf(info->vendor_string, sizeof(info->vendor_string), "%s", name);
	for (size_t i = 0; i < ARRAY_SIZE(vendors); i++)
		if (!strcmp(vendors[i].name, name))
			info->vendor = vendors[i].number;
}

static const char *name_of_implementer(int number)
{
	for (size_t i = 0; i < ARRAY_SIZE(vendors); i++)
		if (vendors[i].number == number && number >= PAPI_VENDOR_ARM_ARM)
			return vendors[i].name;
	return "ARM_UNKNOWN";
}

static void take_field(PAPI_hw_info_t *info, const char *key, const char *value)
{
	int number = (int)strtol(value, NULL, 0);

	if (!strcmp(key, "vendor_id")) {
		set_vendor(info, value);
	} else if (!strcmp(key, "CPU implementer")) {
		set_vendor(info, name_of_implementer(number));
	} else if (!strcmp(key, "model name")) {
		snprintf(info->model_string, sizeof(info->model_string), "%s", value);
	} else if (!strcmp(key, "cpu MHz")) {
		info->cpu_max_mhz = number;
	} else if (!strcmp(key, "cpu family") || !strcmp(key, "CPU architecture")) {
		info->cpuid_family = number;
	} else if (!strcmp(key, "model")) {
		info->cpuid_model = number;
		info->model = number;
	} else if (!strcmp(key, "stepping")) {
		info->cpuid_stepping = number;
		info->revision = (float)number;
	} else if (!strcmp(key, "CPU part")) {
		info->cpuid_model = number;
	} else if (!strcmp(key, "CPU variant")) {
		info->cpuid_stepping = number;
	} else if (!strcmp(key, "CPU revision")) {
		info->model = number;
		info->revision = (float)number;
	}
}

void upmc_papi_read_cpuinfo(PAPI_hw_info_t *info)
{
	FILE *file = fopen("/proc/cpuinfo", "re");
	char *line = NULL;
	size_t size = 0;

	if (!file)
		return;
	/* An empty line ends the first CPU. A line is "KEY<tabs>: VALUE". */
	while (getline(&line, &size, file) > 1) {
		char *value = line, *key = strsep(&value, ":");

		if (!value)
			continue;
		*strchrnul(key, '\t') = '\0';
		*strchrnul(value, '\n') = '\0';
		take_field(info, key, value + strspn(value, " "));
	}
	free(line);
	fclose(file);
}
