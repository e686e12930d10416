// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Which CPU this is, for choosing its events and its metrics. */
#include <regex.h>
#include <sched.h>
#include <stdio.h>

#include "arch/arch.h"
#include "base/environment.h"
#include "base/locale.h"
#include "base/macros.h"
#include "base/sysfs.h"
#include "events/table.h"

UPMC_PRIVATE void upmc_cpu_id(char id[UPMC_CPU_ID_SIZE], const struct upmc_pmu_info *pmu)
{
	const char *chosen = upmc_setting(NULL, UPMC_CPUID_VARIABLE);
	char model[56], smt[4] = "";
	unsigned int cpu;

	if (chosen) {
		snprintf(id, UPMC_CPU_ID_SIZE, "%s", chosen);
		return;
	}
	if (pmu && *pmu->cpus)
		cpu = strtoul(pmu->cpus, NULL, 10);
	else
		cpu = sched_getcpu();
	upmc_arch_cpu_id(model, sizeof(model), cpu);
	upmc_read_line(smt, sizeof(smt), "/sys/devices/system/cpu/smt/active");
	snprintf(id, UPMC_CPU_ID_SIZE, "%s/%s%s", model, pmu ? pmu->name : "cpu",
		 *smt == '1' ? "/smt" : "");
}

UPMC_PRIVATE int upmc_match_cpu(bool *matches, const char *id, const char *pattern)
{
	regmatch_t match;
	locale_t locale;
	regex_t regex;

	locale = uselocale(upmc_c_locale());
	if (regcomp(&regex, pattern, REG_EXTENDED | REG_ICASE)) {
		uselocale(locale);
		return upmc_fail(-EINVAL, "\"%.100s\" is not a regular expression", pattern);
	}
	*matches = regexec(&regex, id, 1, &match, 0) == 0 && match.rm_so == 0;
	regfree(&regex);
	uselocale(locale);
	return 0;
}
